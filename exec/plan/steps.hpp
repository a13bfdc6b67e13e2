#pragma once

#include "exec/plan/plan.hpp"

// What lowerings and passes put procedures together with.
namespace tiezip {

using PlanSteps = std::vector<PlanStep>;

void append(PlanSteps& steps, PlanSteps more);

// The step, or none if it would do nothing.
PlanSteps moving(PermuteStep step, Caption caption);
PlanSteps splitting(Plan& plan, int bit, const Procedure& low, const Procedure& high, Caption caption);

}  // namespace tiezip
