#include "exec/passes/fuse.hpp"

#include <utility>

#include "exec/plan/editing.hpp"
#include "exec/plan/formula.hpp"
#include "exec/plan/steps.hpp"

namespace tiezip {
namespace {

using Columns = std::vector<std::size_t>;

// The map from the columns that one stage writes to those of them that the next reads.
MapStep selection(const Routine& routine, const Columns& writes, const Columns& reads) {
  Formula formula;
  for (const std::size_t column : writes) formula.inputs.push_back(routine.columns[column].atom);
  for (const std::size_t column : reads) {
    const std::size_t input = std::ranges::find(writes, column) - writes.begin();
    formula.outputs.push_back(
        place_in(formula.code, {Instruction::Form::Input, formula.inputs[input], input}));
  }
  return {std::move(formula)};
}

void renumber_columns(Routine& routine) {
  const std::vector<Slot> slots = std::exchange(routine.columns, {});
  Columns places(slots.size());
  const auto read = [&](std::size_t& column) { column = places[column]; };
  const auto write = [&](std::size_t& column) {
    places[column] = routine.columns.size();
    routine.columns.push_back(slots[column]);
    read(column);
  };
  std::ranges::for_each(routine.inputs, write);
  for (Operation& operation : routine.operations) visit_columns(operation, read, write);
  std::ranges::for_each(routine.outputs, read);
}

void fuse_stages_of(Routine& routine, std::vector<Procedure>& procedures) {
  std::vector<std::ptrdiff_t> readers(routine.columns.size());
  for (const std::size_t output : routine.outputs) ++readers[output];
  for (const Operation& operation : routine.operations)
    visit_columns(operation, [&](std::size_t column) { ++readers[column]; }, [](std::size_t /*column*/) {});

  for (Operation& operation : std::exchange(routine.operations, {})) {
    auto* second = std::get_if<Stage>(&operation);
    const auto feeds_it_alone = [&](const Operation& earlier) {
      const auto* first = std::get_if<Stage>(&earlier);
      if (!first || !second || second->reads.empty()) return false;
      std::ptrdiff_t reads = 0;
      for (const std::size_t column : first->writes) {
        if (readers[column] != std::ranges::count(second->reads, column)) return false;
        reads += readers[column];
      }
      return reads == std::ssize(second->reads);
    };
    if (const auto found = std::ranges::find_if(routine.operations, feeds_it_alone);
        found != routine.operations.end()) {
      const Stage& first = std::get<Stage>(*found);
      Procedure chain = procedures[first.procedure];
      if (first.writes != second->reads)
        chain.steps.emplace_back(selection(routine, first.writes, second->reads));
      std::ranges::copy(procedures[second->procedure].steps, std::back_inserter(chain.steps));
      *second = {place_by_name(procedures, chain), first.reads, second->writes};
      routine.operations.erase(found);
    }
    routine.operations.push_back(std::move(operation));
  }
  renumber_columns(routine);
}

Formula one_after_another(Formula first, const Formula& second) {
  const std::vector<std::size_t> given = std::exchange(first.outputs, {});
  std::vector<std::size_t> places;
  for (Instruction instruction : second.code) {
    for (std::size_t& operand : instruction.operands) operand = places[operand];
    places.push_back(instruction.form == Instruction::Form::Input ? given[instruction.index]
                                                                  : place_in(first.code, instruction));
  }
  for (const std::size_t output : second.outputs) first.outputs.push_back(places[output]);
  return slice(first, 0, first.outputs.size());
}

class StepFuser {
 public:
  // The procedure's callees must be among the fused ones.
  std::size_t add(const Procedure& procedure) {
    Procedure made{procedure.level};
    for (const PlanStep& step : procedure.steps) {
      if (made.steps.empty() || !merge(made.steps.back(), step)) made.steps.push_back(step);
    }
    return place_by_name(fused, made);
  }

  std::vector<Procedure> fused;

 private:
  bool merge(PlanStep& last, const PlanStep& next) {
    if (last.index() != next.index()) return false;
    if (auto* map = std::get_if<MapStep>(&last)) {
      const Formula& second = std::get<MapStep>(next).formula;
      if (map->formula.position_bits != second.position_bits) return false;
      map->formula = one_after_another(map->formula, second);
      return true;
    }
    auto* split = std::get_if<SplitStep>(&last);
    if (!split) return false;
    const auto& second = std::get<SplitStep>(next);
    if (split->bit != second.bit) return false;
    // Other splits stay apart, since engines run a uniform one best, and fused ones could multiply.
    if (!only_permutes(*split) && !only_permutes(second)) return false;
    split->low = chain(split->low, second.low);
    split->high = chain(split->high, second.high);
    return true;
  }

  bool only_permutes(const SplitStep& split) const {
    const auto permutes = [](const PlanStep& step) { return std::holds_alternative<PermuteStep>(step); };
    return std::ranges::all_of(fused[split.low].steps, permutes) &&
           std::ranges::all_of(fused[split.high].steps, permutes);
  }

  std::size_t chain(std::size_t first, std::size_t second) {
    Procedure both = fused[first];
    std::ranges::copy(fused[second].steps, std::back_inserter(both.steps));
    return add(both);
  }
};

}  // namespace

Plan fuse_stages(Plan plan) {
  for (Routine& routine : plan.routines) fuse_stages_of(routine, plan.procedures);
  fuse_stages_of(plan.main, plan.procedures);
  return plan;
}

Plan fuse_steps(Plan plan) {
  StepFuser fuser;
  std::vector<std::size_t> places;
  for (Procedure& procedure : plan.procedures) {
    renumber_callees(procedure, places);
    places.push_back(fuser.add(procedure));
  }
  plan.procedures = std::move(fuser.fused);
  renumber_stages(plan, places);
  return plan;
}

}  // namespace tiezip
