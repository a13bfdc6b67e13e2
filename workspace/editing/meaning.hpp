#pragma once

#include <optional>
#include <string>

#include "rewriter/base/source.hpp"

namespace tiezip {

struct Spec;

// What a name stands for where it is written.
struct NameMeaning {
  std::string name;
  std::string type;  // with levels; of a theorem, its statement; empty if only a call settles it
  std::string kind;  // in words, such as "a variable of this clause"
  std::optional<Location> origin;  // none if it is built in
};

// Of the name or the imported path at this byte of the spec's text, or just before it. Call it on a deep
// stack.
std::optional<NameMeaning> meaning_at(const Spec& spec, std::size_t offset);

}  // namespace tiezip
