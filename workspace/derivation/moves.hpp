#pragma once

#include "workspace/derivation/desk.hpp"
#include "workspace/derivation/state.hpp"

// The text of the moves that can be made at an open goal.
namespace tiezip::derivation {

std::vector<Suggestion> suggestions_for(const OpenGoal& open);

// The move with what must follow it: the cases of an induction, or else `unfinished`. Throws Error.
std::string completed(const OpenGoal& open, const std::string& move);

// The automatic prover's proof, written out; for an expression, the steps to its normal form. Throws Error if
// there is none.
std::string finishing_moves(const OpenGoal& open);

}  // namespace tiezip::derivation
