#pragma once

#include "exec/plan/plan.hpp"

namespace tiezip {

// A fork that only moves elements, as where one half is reversed, would end a sweep of the native engine.
// Where the exchanges after it still pair the same elements, all such moves become one XorMove, in a stage
// after the arithmetic. It forks only ties.
Plan defer_moves(Plan plan);

}  // namespace tiezip
