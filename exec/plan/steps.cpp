#include "exec/plan/steps.hpp"

#include <algorithm>

#include "exec/plan/permutation.hpp"

namespace tiezip {

void append(PlanSteps& steps, PlanSteps more) { std::ranges::move(more, std::back_inserter(steps)); }

std::size_t place_by_name(std::vector<Procedure>& procedures, const Procedure& procedure) {
  const auto name_of = [](const PlanStep& step) {
    return std::visit([](const auto& each) -> std::string_view { return each.caption.function; }, step);
  };
  const auto is_same = [&](const Procedure& known) {
    return known == procedure && std::ranges::equal(known.steps, procedure.steps, {}, name_of, name_of);
  };
  const std::size_t place = std::ranges::find_if(procedures, is_same) - procedures.begin();
  if (place == procedures.size()) procedures.push_back(procedure);
  return place;
}

PlanSteps moving(PermuteStep step, Caption caption) {
  if (permutation::is_identity(step)) return {};
  step.caption = std::move(caption);
  return {std::move(step)};
}

PlanSteps splitting(Plan& plan, int bit, const Procedure& low, const Procedure& high, Caption caption) {
  if (low.steps.empty() && high.steps.empty()) return {};
  return {SplitStep{bit, place_by_name(plan.procedures, low), place_by_name(plan.procedures, high),
                    std::move(caption)}};
}

bool forks_a_zip(const Plan& plan) {
  return std::ranges::any_of(plan.procedures, [](const Procedure& procedure) {
    return std::ranges::any_of(procedure.steps, [&](const PlanStep& step) {
      const auto* split = std::get_if<SplitStep>(&step);
      return split && split->low != split->high && split->bit != procedure.level - 1;
    });
  });
}

bool is_shuffled_chain(const Plan& plan, const PlanSteps& steps) {
  const auto exchanges = [](const PlanSteps& some) {
    return std::ranges::any_of(
        some, [](const PlanStep& step) { return std::holds_alternative<ExchangeStep>(step); });
  };
  const auto permutes = [](const PlanStep& step) { return std::holds_alternative<PermuteStep>(step); };
  const auto goes_on_in_one = [&](const PlanStep& step) {
    const auto* split = std::get_if<SplitStep>(&step);
    if (!split) return false;
    const PlanSteps& low = plan.procedures[split->low].steps;
    const PlanSteps& high = plan.procedures[split->high].steps;
    return (low.empty() && exchanges(high)) || (high.empty() && exchanges(low));
  };
  return exchanges(steps) && std::ranges::any_of(steps, permutes) &&
         std::ranges::any_of(steps, goes_on_in_one);
}

}  // namespace tiezip
