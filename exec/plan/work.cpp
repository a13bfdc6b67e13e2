#include "exec/plan/work.hpp"

#include <cmath>

namespace tiezip {

double work_of(const Plan& plan) {
  std::vector<double> procedures;
  for (const Procedure& procedure : plan.procedures) {
    double work = 0;
    for (const PlanStep& step : procedure.steps) {
      const auto* split = std::get_if<SplitStep>(&step);
      work += split ? procedures[split->low] + procedures[split->high] : std::ldexp(1, procedure.level);
    }
    procedures.push_back(work);
  }
  std::vector<double> routines;
  for (std::size_t i = 0; i <= plan.routines.size(); ++i) {
    double work = 0;
    for (const Operation& operation : (i < plan.routines.size() ? plan.routines[i] : plan.main).operations) {
      const auto* stage = std::get_if<Stage>(&operation);
      const auto* group = std::get_if<CallGroup>(&operation);
      work += stage ? procedures[stage->procedure] : 0;
      work += group ? static_cast<double>(group->calls.size()) * routines[group->routine] : 0;
    }
    routines.push_back(work);
  }
  return routines.back();
}

}  // namespace tiezip
