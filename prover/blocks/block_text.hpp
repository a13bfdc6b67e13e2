#pragma once

#include "prover/blocks/outline.hpp"
#include "prover/search/prove.hpp"

namespace tiezip {

// The `proof` block that the kernel accepts under the theorem.
std::string block_text(const outline::Outline& outline);
// Its moves alone, from the margin.
std::string moves_text(const outline::Outline& outline);

// A fact among the variables of a goal, with its levels named as in their types.
std::string fact_text(TermStore& store, const Rule& fact, std::span<const Term> variables);

// The reason, and under it the subgoal and the facts about its variables.
std::string stuck_text(TermStore& store, const Stuck& stuck);

}  // namespace tiezip
