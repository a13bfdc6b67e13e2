#pragma once

#include "rewriter/loops/loop_nest.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip::loops {

inline constexpr std::size_t kDeepestLoop = 64;

// Reads a .loop file. Throws Error.
LoopNests parse_loops(TermStore& store, const Source& source);

}  // namespace tiezip::loops
