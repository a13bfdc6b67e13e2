#include "exec/export/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "exec/plan/cost.hpp"
#include "exec/plan/validate.hpp"
#include "rewriter/base/error.hpp"

namespace tiezip {
namespace {

void require(bool condition, std::string_view fault) {
  if (!condition) throw Error(fmt::format("the plan is not valid: {}", fault));
}

std::vector<Slot> slots_of(std::span<const Type> values) {
  std::vector<Slot> slots;
  for (const Type value : values) {
    for (const Type atom : value.element().leaves())
      slots.push_back({atom, value.is_list() ? value.level().offset : 0});
  }
  return slots;
}

void check_types(const Schedule& schedule) {
  const Routine& main = schedule.plan.main;
  const auto slot = [&](std::size_t column) { return main.columns[column]; };
  require(!schedule.parameters.empty() && std::ranges::all_of(schedule.parameters, &Type::is_list) &&
              std::ranges::equal(main.inputs, slots_of(schedule.parameters), {}, slot),
          "its inputs are not the parameters' lists");
  std::vector<Slot> results = slots_of(schedule.result.leaves());
  if (!schedule.plan.failure.empty()) results.push_back({Base::Bool, 0});
  require(std::ranges::equal(main.outputs, results, {}, slot), "its outputs are not the result's");
}

// The operations of a run. Unlike work_of(), it lets nothing be free, since a few lines that do nothing twice
// over could otherwise take for ever.
class Effort {
 public:
  explicit Effort(const Plan& plan) {
    for (const Procedure& procedure : plan.procedures) procedures_.push_back(of(procedure));
    for (const Routine& routine : plan.routines) routines_.push_back(of(routine));
    total_ = of(plan.main);
  }

  double total() const { return total_; }
  // The instructions, steps and columns that the plan is written with.
  double size() const { return size_; }

 private:
  double of_items(std::size_t count, int level) {
    // To start on a list costs about as much as this many elements.
    constexpr double kStart = 32;
    size_ += static_cast<double>(count);
    return kStart + std::ldexp(static_cast<double>(count), level);
  }

  double of(const Procedure& procedure) {
    double sum = 0;
    const auto add = [&](const auto& step) {
      sum += of_items(1, procedure.level);
      if constexpr (requires { step.formula; })
        sum += of_items(step.formula.code.size() + step.formula.outputs.size(), procedure.level);
      if constexpr (requires { step.low; }) sum += procedures_[step.low] + procedures_[step.high];
    };
    for (const PlanStep& step : procedure.steps) std::visit(add, step);
    return sum;
  }

  double of(const Routine& routine) {
    double sum = 0;
    for (const Slot& column : routine.columns) sum += of_items(1, column.level);
    for (const Operation& operation : routine.operations) {
      if (const auto* stage = std::get_if<Stage>(&operation)) sum += procedures_[stage->procedure];
      if (const auto* group = std::get_if<CallGroup>(&operation))
        sum += routines_[group->routine] * static_cast<double>(group->calls.size());
    }
    return sum;
  }

  std::vector<double> procedures_;
  std::vector<double> routines_;
  double total_ = 0;
  double size_ = 0;
};

void check_effort(const Plan& plan) {
  constexpr double kAlwaysAllowed = 1 << 24;
  const Effort effort(plan);
  const double allowed = kAlwaysAllowed + std::ldexp(effort.size(), 2 * plan.level + 2);
  if (effort.total() <= allowed) return;
  throw Error(fmt::format("the plan takes {:.2g} operations, and the limit for its size and level is {:.2g}",
                          effort.total(), allowed),
              "run the function from its spec");
}

}  // namespace

void validate(const Schedule& schedule) {
  const Plan& plan = schedule.plan;
  validate(plan);
  check_types(schedule);
  check_effort(plan);
  if (!plan.guarantee) return;
  require(plan.guarantee->rounds <= plan.guarantee->bound &&
              std::cmp_less_equal(cost_of(plan).rounds, plan.guarantee->rounds),
          "it takes more rounds than its guarantee says");
}

std::string title_of(const Schedule& schedule) {
  const Type first = schedule.parameters.front();
  return fmt::format("{} on 2^{} {}", schedule.function, first.level().offset, first.element().to_string());
}

}  // namespace tiezip
