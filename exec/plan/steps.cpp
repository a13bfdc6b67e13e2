#include "exec/plan/steps.hpp"

#include <algorithm>

#include "exec/plan/editing.hpp"
#include "exec/plan/permutation.hpp"

namespace tiezip {

void append(PlanSteps& steps, PlanSteps more) { std::ranges::move(more, std::back_inserter(steps)); }

PlanSteps moving(PermuteStep step, Caption caption) {
  if (permutation::is_identity(step)) return {};
  step.caption = std::move(caption);
  return {std::move(step)};
}

PlanSteps splitting(Plan& plan, int bit, const Procedure& low, const Procedure& high, Caption caption) {
  if (low.steps.empty() && high.steps.empty()) return {};
  return {
      SplitStep{bit, place_in(plan.procedures, low), place_in(plan.procedures, high), std::move(caption)}};
}

}  // namespace tiezip
