#include "exec/passes/drop_unused.hpp"

#include <map>
#include <utility>

#include "exec/plan/editing.hpp"
#include "exec/plan/steps.hpp"

namespace tiezip {
namespace {

class Copier {
 public:
  Copier(Plan& plan, bool keeps_names)
      : plan_(plan),
        keeps_names_(keeps_names),
        procedures_(std::exchange(plan.procedures, {})),
        routines_(std::exchange(plan.routines, {})) {}

  void copy_callees(Routine& routine) {
    for (Operation& operation : routine.operations) {
      if (auto* stage = std::get_if<Stage>(&operation)) stage->procedure = copy_procedure(stage->procedure);
      if (auto* group = std::get_if<CallGroup>(&operation)) group->routine = copy_routine(group->routine);
    }
  }

 private:
  std::size_t copy_procedure(std::size_t old) {
    if (procedure_places_.contains(old)) return procedure_places_[old];
    for (PlanStep& step : procedures_[old].steps) {
      if (auto* split = std::get_if<SplitStep>(&step)) {
        split->low = copy_procedure(split->low);
        split->high = copy_procedure(split->high);
      }
    }
    return procedure_places_[old] =
               (keeps_names_ ? place_by_name : place_in<Procedure>)(plan_.procedures, procedures_[old]);
  }

  std::size_t copy_routine(std::size_t old) {
    if (routine_places_.contains(old)) return routine_places_[old];
    copy_callees(routines_[old]);
    return routine_places_[old] = place_in(plan_.routines, routines_[old]);
  }

  Plan& plan_;
  bool keeps_names_;
  std::vector<Procedure> procedures_;
  std::vector<Routine> routines_;
  std::map<std::size_t, std::size_t> procedure_places_;
  std::map<std::size_t, std::size_t> routine_places_;
};

}  // namespace

Plan drop_unused(Plan plan, bool keeps_names) {
  Copier(plan, keeps_names).copy_callees(plan.main);
  return plan;
}

}  // namespace tiezip
