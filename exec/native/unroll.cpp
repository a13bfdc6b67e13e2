#include "exec/native/unroll.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "exec/native/passes.hpp"
#include "exec/native/program.hpp"
#include "exec/plan/editing.hpp"

namespace tiezip::native {
namespace {

// A view or a join costs no instruction, but their number has to be bounded too.
constexpr double kMoveSize = 1.0 / 16;

double bytes_of(const Slot& column) { return std::ldexp(atom_bytes(column.atom), column.level); }

class Inliner {
 public:
  explicit Inliner(const Unroller::Opener& open) : open_(open) {}

  Routine run(const Routine& routine) {
    result_ = {routine.columns, {}, routine.inputs, routine.outputs};
    for (const Operation& operation : routine.operations) append(operation, 0);
    return result_;
  }

 private:
  void append(const Operation& operation, int turns) {
    const auto* group = std::get_if<CallGroup>(&operation);
    const std::optional<Unroller::Opened> opened = group ? open_(result_, *group, turns) : std::nullopt;
    if (!opened) return result_.operations.push_back(operation);
    const Routine& callee = opened->code;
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
        append(inner, opened->turns);
      }
    }
  }

  const Unroller::Opener& open_;
  Routine result_;
};

int longest(const Routine& routine, const std::vector<std::size_t>& columns) {
  int level = 0;
  for (const std::size_t column : columns) level = std::max(level, routine.columns[column].level);
  return level;
}

// Whether each list that the calls take is, for all of them, a part of one input.
bool shares_out(const Routine& routine, const CallGroup& group) {
  std::map<std::size_t, std::size_t> wholes;
  for (const Operation& operation : routine.operations) {
    const auto* view = std::get_if<View>(&operation);
    if (view && std::ranges::count(routine.inputs, view->read) > 0) wholes[view->write] = view->read;
  }
  return std::ranges::all_of(group.calls, [&](const CallGroup::Call& call) {
    return std::ranges::equal(call.reads, group.calls[0].reads, [&](std::size_t a, std::size_t b) {
      return routine.columns[a].level == 0 ||
             (wholes.contains(a) && wholes.contains(b) && wholes[a] == wholes[b]);
    });
  });
}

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
  facts.is_reduction = reduces(routine);
  return facts;
}

bool Unroller::reduces(const Routine& routine) const {
  int groups = 0;
  const auto fits = [&](const Operation& operation) {
    if (const auto* stage = std::get_if<Stage>(&operation)) return is_pointwise(stage->procedure);
    const auto* group = std::get_if<CallGroup>(&operation);
    if (!group) return true;
    const std::size_t calls = group->calls.size();
    return ++groups == 1 && facts_[group->routine].is_reduction && std::has_single_bit(calls) &&
           longest(routine, group->calls[0].reads) + std::countr_zero(calls) <=
               longest(routine, routine.inputs) &&
           (calls == 1 || shares_out(routine, *group));
  };
  return longest(routine, routine.outputs) == 0 && std::ranges::all_of(routine.operations, fits);
}

double Unroller::size(std::size_t routine) const {
  const Routine& code = plan_.routines[routine];
  double size = facts_[routine].instructions;
  for (const auto* columns : {&code.inputs, &code.outputs}) {
    for (const std::size_t column : *columns) size += std::ldexp(1, code.columns[column].level);
  }
  return size;
}

Routine Unroller::with_calls_put_in(const Routine& routine, const Opener& open) {
  return Inliner(open).run(routine);
}

Routine Unroller::without_calls(const Routine& routine) const {
  return with_calls_put_in(routine, [&](const Routine& /*caller*/, const CallGroup& group, int /*turns*/) {
    return Opened{plan_.routines[group.routine]};
  });
}

}  // namespace tiezip::native
