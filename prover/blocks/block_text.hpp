#pragma once

#include "prover/blocks/outline.hpp"
#include "prover/search/prove.hpp"

namespace tiezip {

// The `proof` block that the kernel accepts under the theorem.
std::string block_text(const outline::Outline& outline);

// The reason, and under it the subgoal and the facts about its variables.
std::string stuck_text(TermStore& store, const Stuck& stuck);

}  // namespace tiezip
