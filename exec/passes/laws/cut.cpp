#include "exec/passes/laws/cut.hpp"

#include <map>
#include <utility>

#include "exec/passes/laws/list_graph.hpp"
#include "exec/plan/editing.hpp"
#include "exec/plan/formula.hpp"

namespace tiezip {
namespace {

using Columns = RoutineBuilder::Columns;

// A recursion is two steps, so this is enough for two with a map between them.
constexpr std::size_t kLongestRun = 5;
// A stage of more steps is a network, and would take long to search.
constexpr std::size_t kMostSteps = 32;

// What the steps leave in an element, if they change it.
std::optional<std::vector<Type>> result_of(const Plan& plan, std::span<const PlanStep> steps) {
  for (; !steps.empty(); steps = steps.first(steps.size() - 1)) {
    const PlanStep* step = &steps.back();
    if (const auto* map = std::get_if<MapStep>(step)) return output_types(map->formula);
    if (const auto* exchange = std::get_if<ExchangeStep>(step))
      return output_types(slice(exchange->formula, 0, exchange->formula.outputs.size() / 2));
    if (const auto* split = std::get_if<SplitStep>(step)) {
      if (auto inner = result_of(plan, plan.procedures[split->low].steps)) return inner;
    }
  }
  return std::nullopt;
}

class StageCutter {
 public:
  // Appends to `routine` only if something is replaced.
  StageCutter(Plan& plan, Routine& routine, const StepReplacer& replace)
      : plan_(plan), routine_(routine), builder_(plan, routine), replace_(replace) {}

  bool cut(const Stage& stage) {
    const Procedure whole = plan_.procedures[stage.procedure];
    if (whole.level < kLeastLawLevel || whole.steps.size() > kMostSteps || maps_of(plan_, whole.steps))
      return false;
    const Mark start = mark();
    Columns row = stage.reads;
    std::span<const PlanStep> rest = whole.steps;
    for (std::size_t kept = 0; kept < rest.size();) {
      const Mark before = mark();
      const auto [length, results] =
          replace_at(whole.level, rest.subspan(kept), keep(whole.level, rest.first(kept), row));
      if (length == 0) {
        undo(before);
        ++kept;
        continue;
      }
      row = results;
      rest = rest.subspan(kept + length);
      kept = 0;
    }
    if (rest.size() == whole.steps.size()) return false;
    deliver(keep(whole.level, rest, row), stage.writes, start);
    return true;
  }

 private:
  struct Mark {
    std::size_t columns = 0;
    std::size_t operations = 0;
  };
  Mark mark() const { return {routine_.columns.size(), routine_.operations.size()}; }
  void undo(Mark to) {
    routine_.columns.resize(to.columns);
    routine_.operations.resize(to.operations);
  }

  // Maps at either end stand alone, so that the columns that they only pass on are seen to be the same.
  Columns keep(int level, std::span<const PlanStep> steps, Columns row) {
    if (steps.empty()) return row;
    if (const auto formulas = maps_of(plan_, steps.first(1))) {
      for (const Formula* formula : *formulas) row = builder_.map(*formula, level, row);
      return keep(level, steps.subspan(1), row);
    }
    std::size_t count = steps.size();
    while (maps_of(plan_, steps.subspan(count - 1, 1))) --count;
    return keep(level, steps.subspan(count),
                builder_.run({level, {steps.begin(), steps.begin() + count}}, row));
  }

  std::pair<std::size_t, Columns> replace_at(int level, std::span<const PlanStep> steps, const Columns& row) {
    if (maps_of(plan_, steps.first(1))) return {};
    for (std::size_t length = std::min(steps.size(), kLongestRun); length > 0; --length) {
      if (maps_of(plan_, steps.subspan(length - 1, 1))) continue;
      if (const auto results = replace_(builder_, {level, {steps.begin(), steps.begin() + length}}, row))
        return {length, *results};
    }
    return {};
  }

  // A new column takes the name of the one that it stands for, so that it need not be copied.
  void deliver(const Columns& row, const Columns& writes, Mark start) {
    std::map<std::size_t, std::size_t> names;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (row[i] >= start.columns && names.try_emplace(row[i], writes[i]).second) continue;
      routine_.operations.emplace_back(
          View{row[i], writes[i], bits_in_order(routine_.columns[row[i]].level)});
    }
    std::size_t count = start.columns;
    for (std::size_t column = start.columns; column < routine_.columns.size(); ++column) {
      if (names.try_emplace(column, count).second) routine_.columns[count++] = routine_.columns[column];
    }
    routine_.columns.resize(count);
    const auto rename = [&](std::size_t& column) {
      column = names.contains(column) ? names[column] : column;
    };
    for (Operation& operation : std::span(routine_.operations).subspan(start.operations))
      visit_columns(operation, rename, rename);
  }

  Plan& plan_;
  Routine& routine_;
  RoutineBuilder builder_;
  const StepReplacer& replace_;
};

}  // namespace

Columns RoutineBuilder::fresh(const std::vector<Slot>& slots) {
  Columns columns(slots.size());
  std::iota(columns.begin(), columns.end(), routine_.columns.size());
  routine_.columns.insert(routine_.columns.end(), slots.begin(), slots.end());
  return columns;
}

Columns RoutineBuilder::run(const Procedure& procedure, const Columns& reads) {
  std::vector<Slot> results = slots(reads);
  if (const auto atoms = result_of(plan_, procedure.steps)) {
    results.clear();
    for (const Type atom : *atoms) results.push_back({atom, procedure.level});
  }
  Columns writes = fresh(results);
  routine_.operations.emplace_back(Stage{place_in(plan_.procedures, procedure), reads, writes});
  return writes;
}

Columns RoutineBuilder::map(const Formula& formula, int level, const Columns& reads) {
  Formula computed = formula;
  computed.outputs.clear();
  for (const std::size_t output : formula.outputs) {
    if (formula.code[output].form != Instruction::Form::Input) place_in(computed.outputs, output);
  }
  Columns writes;
  if (!computed.outputs.empty())
    writes = run({level, {MapStep{slice(computed, 0, computed.outputs.size())}}}, reads);
  Columns row;
  for (const std::size_t output : formula.outputs) {
    const Instruction& last = formula.code[output];
    row.push_back(last.form == Instruction::Form::Input ? reads[last.index]
                                                        : writes[place_in(computed.outputs, output)]);
  }
  return row;
}

Columns RoutineBuilder::view(const Columns& reads, const View& pattern) {
  Columns writes;
  for (const std::size_t read : reads) {
    writes.push_back(fresh({{routine_.columns[read].atom, static_cast<int>(pattern.bits.size())}})[0]);
    routine_.operations.emplace_back(View{read, writes.back(), pattern.bits, pattern.origin});
  }
  return writes;
}

Columns RoutineBuilder::call(std::size_t routine, const std::vector<Columns>& arguments) {
  const Routine& callee = plan_.routines[routine];
  CallGroup group{routine};
  Columns results;
  for (const Columns& reads : arguments) {
    group.calls.push_back({reads, fresh(items_at(callee.columns, callee.outputs))});
    results = followed_by(results, group.calls.back().writes);
  }
  routine_.operations.emplace_back(std::move(group));
  return results;
}

void cut_stages(Plan& plan, const StepReplacer& replace) {
  const auto cut = [&](Routine routine) {
    for (const Operation& operation : std::exchange(routine.operations, {})) {
      const auto* stage = std::get_if<Stage>(&operation);
      if (!stage || !StageCutter(plan, routine, replace).cut(*stage)) routine.operations.push_back(operation);
    }
    return routine;
  };
  // `replace` may add routines, so these are cut apart from the plan.
  std::vector<Routine> routines = plan.routines;
  for (Routine& routine : routines) routine = cut(std::move(routine));
  std::ranges::move(routines, plan.routines.begin());
  plan.main = cut(plan.main);
}

}  // namespace tiezip
