#pragma once

#include "exec/plan/steps.hpp"
#include "rewriter/templates/family.hpp"

namespace tiezip {

// The steps for a family that only moves elements, by the way with the fewest rounds: as one permutation of
// bits, half by half, or as a route. Throws Error if a route's table does not fit.
PlanSteps lower_permutation(const Family& family, int level, bool makes_tables, Plan& plan);

}  // namespace tiezip
