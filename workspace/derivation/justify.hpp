#pragma once

#include "workspace/derivation/desk.hpp"
#include "workspace/derivation/state.hpp"

namespace tiezip::derivation {

// Finds the reasons for a typed next line of that side, unless it gives its own after `by`. It hands `take`
// each `term by reasons` that may hold, the plainest first, until that returns true. Throws Error if the line
// is no term of the side's type.
bool justify(const OpenGoal& open, Side side, std::string typed,
             const std::function<bool(const std::string&)>& take);

}  // namespace tiezip::derivation
