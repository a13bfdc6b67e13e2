#include "exec/native/unroll.hpp"

#include <cmath>
#include <functional>
#include <limits>

#include "exec/native/passes.hpp"
#include "exec/native/program.hpp"
#include "exec/plan/editing.hpp"

namespace tiezip::native {
namespace {

constexpr int kMergedTurns = 2;
// A view or a join costs no instruction, but their number has to be bounded too.
constexpr double kMoveSize = 1.0 / 16;

double bytes_of(const Slot& column) { return std::ldexp(atom_bytes(column.atom), column.level); }

class Inliner {
 public:
  using Choice = std::function<bool(const CallGroup& group, int depth)>;

  Inliner(const Plan& plan, Choice is_put_in) : plan_(plan), is_put_in_(std::move(is_put_in)) {}

  Routine run(const Routine& routine) {
    result_ = {routine.columns, {}, routine.inputs, routine.outputs};
    for (const Operation& operation : routine.operations) append(operation, 0);
    return result_;
  }

 private:
  void append(const Operation& operation, int depth) {
    const auto* group = std::get_if<CallGroup>(&operation);
    if (!group || !is_put_in_(*group, depth)) return result_.operations.push_back(operation);
    const Routine& callee = plan_.routines[group->routine];
    for (const CallGroup::Call& call : group->calls) {
      std::map<std::size_t, std::size_t> names;
      for (std::size_t i = 0; i < call.reads.size(); ++i) names[callee.inputs[i]] = call.reads[i];
      for (std::size_t i = 0; i < call.writes.size(); ++i) names[callee.outputs[i]] = call.writes[i];
      const auto rename = [&](std::size_t& column) {
        if (names.try_emplace(column, result_.columns.size()).second)
          result_.columns.push_back(callee.columns[column]);
        column = names[column];
      };
      for (Operation inner : callee.operations) {
        visit_columns(inner, rename, rename);
        append(inner, depth + 1);
      }
    }
  }

  const Plan& plan_;
  Choice is_put_in_;
  Routine result_;
};

}  // namespace

Unroller::Unroller(const Plan& plan) : plan_(plan) {
  for (const Procedure& procedure : plan.procedures) procedure_sizes_.push_back(size_of(procedure));
  for (const Routine& routine : plan.routines) facts_.push_back(facts_of(routine));
}

bool Unroller::is_pointwise(std::size_t procedure) const {
  return std::ranges::all_of(plan_.procedures[procedure].steps,
                             [](const PlanStep& step) { return std::holds_alternative<MapStep>(step); });
}

double Unroller::size_of(const Procedure& procedure) const {
  double size = kMoveSize * static_cast<double>(procedure.steps.size());
  for (const PlanStep& step : procedure.steps) {
    if (std::holds_alternative<RouteStep>(step)) return std::numeric_limits<double>::infinity();
    if (const auto* split = std::get_if<SplitStep>(&step))
      size += procedure_sizes_[split->low] + procedure_sizes_[split->high];
    if (const Formula* formula = formula_of(step))
      size += std::ldexp(instruction_count(*formula) + kMoveSize,
                         procedure.level - (std::holds_alternative<ExchangeStep>(step) ? 1 : 0));
  }
  return size;
}

Unroller::Facts Unroller::facts_of(const Routine& routine) const {
  Facts facts{.instructions = kMoveSize * static_cast<double>(routine.operations.size())};
  for (const auto* columns : {&routine.inputs, &routine.outputs}) {
    for (const std::size_t column : *columns) facts.width += bytes_of(routine.columns[column]);
  }
  for (const Slot& column : routine.columns) facts.width = std::max(facts.width, bytes_of(column));
  std::size_t calls = 0;
  std::map<std::size_t, std::size_t> callees;
  for (const Operation& operation : routine.operations) {
    if (const auto* group = std::get_if<CallGroup>(&operation)) {
      calls += group->calls.size();
      callees[group->routine] += group->calls.size();
      if (callees[group->routine] > 1) facts.calls_repeatedly = true;
      facts.instructions += static_cast<double>(group->calls.size()) * facts_[group->routine].instructions;
      facts.width = std::max(facts.width, facts_[group->routine].width);
    } else if (const auto* stage = std::get_if<Stage>(&operation)) {
      facts.only_moves = false;
      facts.instructions += procedure_sizes_[stage->procedure];
    }
  }
  facts.only_moves = facts.only_moves && calls <= 1;
  return facts;
}

double Unroller::size(std::size_t routine) const {
  const Routine& code = plan_.routines[routine];
  double size = facts_[routine].instructions;
  for (const auto* columns : {&code.inputs, &code.outputs}) {
    for (const std::size_t column : *columns) size += std::ldexp(1, code.columns[column].level);
  }
  return size;
}

Routine Unroller::without_calls(const Routine& routine) const {
  return Inliner(plan_, [](const CallGroup&, int) { return true; }).run(routine);
}

Routine Unroller::with_moves_merged(const Routine& routine,
                                    const std::function<bool(const CallGroup&)>& stays) const {
  const auto is_put_in = [&](const CallGroup& group, int depth) {
    return depth < kMergedTurns && group.calls.size() == 1 && facts_[group.routine].only_moves &&
           (depth > 0 || !stays(group));
  };
  return Inliner(plan_, is_put_in).run(routine);
}

}  // namespace tiezip::native
