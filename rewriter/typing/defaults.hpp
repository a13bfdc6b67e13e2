#pragma once

#include "rewriter/typing/type_graph.hpp"

namespace tiezip {

// What becomes of the element types that a spec leaves open.
enum class Purpose {
  Proving,  // abstract if they can be, else int, rat or complex
  Running,  // int, rat, f64 or c128; and `complex` means c128
};

// Settles each open type among `types`, in their order, by the rules of the language.
void choose_defaults(TypeGraph& graph, std::span<Ty* const> types, Purpose purpose);

// Makes each open leaf of `types` that can be so `element`. Returns whether any leaf is that type now.
bool prefer(TypeGraph& graph, std::span<Ty* const> types, Type element);

}  // namespace tiezip
