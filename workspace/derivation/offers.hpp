#pragma once

#include "workspace/derivation/desk.hpp"
#include "workspace/derivation/state.hpp"

namespace tiezip::derivation {

// The rules that apply at a position in one side of the goal, and the nearest few within it. The likeliest
// come first. `rows` are those of the case so far.
std::vector<Offer> offers_at(const OpenGoal& open, Side side, const Position& position,
                             std::span<const Row> rows);

}  // namespace tiezip::derivation
