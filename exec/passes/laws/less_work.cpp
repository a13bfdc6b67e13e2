#include "exec/passes/laws/less_work.hpp"

#include "exec/passes/drop_unused.hpp"
#include "exec/passes/laws/cut.hpp"
#include "exec/passes/laws/list_graph.hpp"
#include "exec/passes/laws/xor_move.hpp"
#include "exec/plan/editing.hpp"
#include "exec/plan/formula.hpp"

namespace tiezip {
namespace {

using Columns = RoutineBuilder::Columns;

// What an exchange gives to both of its elements, if that is the same, wherever they are.
std::optional<Formula> shared_result(const PlanStep& step, int bit) {
  const auto* exchange = std::get_if<ExchangeStep>(&step);
  if (!exchange || exchange->bit != bit || reads_position(exchange->formula)) return std::nullopt;
  const std::span outputs = exchange->formula.outputs;
  const std::size_t atoms = outputs.size() / 2;
  if (!std::ranges::equal(outputs.first(atoms), outputs.last(atoms))) return std::nullopt;
  return slice(exchange->formula, 0, atoms);
}

// Writes routines for the one value that some steps leave in every element.
class UniformWriter {
 public:
  explicit UniformWriter(Plan& plan) : plan_(plan) {}

  // The scalars, for steps that are one turn of a recursion. If there are none, nothing was appended.
  std::optional<Columns> turn(RoutineBuilder& builder, const Procedure& steps, const Columns& reads) {
    if (steps.steps.size() != 2) return std::nullopt;
    if (const auto* split = std::get_if<SplitStep>(&steps.steps.front())) {
      const std::optional<Formula> after = shared_result(steps.steps.back(), split->bit);
      const auto low = after ? routine(split->low, builder.slots(reads)) : std::nullopt;
      const auto high = low ? routine(split->high, builder.slots(reads)) : std::nullopt;
      if (!after || !low || !high) return std::nullopt;
      const std::vector<Columns> parts = halves(builder, steps.level, split->bit, reads);
      if (low == high) return builder.map(*after, 0, builder.call(*low, parts));
      const Columns first = builder.call(*low, {parts[0]});
      return builder.map(*after, 0, followed_by(first, builder.call(*high, {parts[1]})));
    }
    const auto* split = std::get_if<SplitStep>(&steps.steps.back());
    const auto before =
        split && split->low == split->high ? shared_result(steps.steps.front(), split->bit) : std::nullopt;
    if (!before) return std::nullopt;
    std::vector<Slot> slots;
    for (const Type atom : output_types(*before)) slots.push_back({atom});
    const std::optional<std::size_t> rest = routine(split->low, slots);
    if (!rest) return std::nullopt;
    const std::vector<Columns> parts = halves(builder, steps.level, split->bit, reads);
    return builder.call(*rest, {builder.map(*before, steps.level - 1, followed_by(parts[0], parts[1]))});
  }

 private:
  static std::vector<Columns> halves(RoutineBuilder& builder, int level, int bit, const Columns& reads) {
    return {builder.view(reads, half_view(level, bit, 0)), builder.view(reads, half_view(level, bit, 1))};
  }

  std::optional<std::size_t> routine(std::size_t number, std::vector<Slot> slots) {
    const Procedure procedure = plan_.procedures[number];
    std::vector<Type> atoms;
    for (Slot& slot : slots) {
      slot.level = procedure.level;
      atoms.push_back(slot.atom);
    }
    const auto [entry, is_new] = routines_.try_emplace({number, atoms});
    if (!is_new) return entry->second;
    Routine made;
    RoutineBuilder builder(plan_, made);
    made.inputs = builder.fresh(slots);
    const std::optional<Columns> scalars = whole(builder, procedure, made.inputs);
    if (!scalars) return std::nullopt;
    for (const std::size_t scalar : *scalars) {
      const bool is_taken = std::ranges::count(followed_by(made.inputs, made.outputs), scalar) > 0;
      made.outputs.push_back(is_taken ? builder.view({scalar}, {})[0] : scalar);
    }
    return entry->second = place_in(plan_.routines, made);
  }

  // Any steps may come before the last turn.
  std::optional<Columns> whole(RoutineBuilder& builder, Procedure procedure, Columns row) {
    if (procedure.level == 0) return procedure.steps.empty() ? row : builder.run(procedure, row);
    const std::ptrdiff_t count = std::min<std::ptrdiff_t>(2, std::ssize(procedure.steps));
    const Procedure last{procedure.level, {procedure.steps.end() - count, procedure.steps.end()}};
    const auto only = procedure.level == 1 && count > 0 ? shared_result(last.steps.back(), 0) : std::nullopt;
    procedure.steps.resize(procedure.steps.size() - (only ? 1 : count));
    if (!procedure.steps.empty()) row = builder.run(procedure, row);
    if (!only) return turn(builder, last, row);
    const std::vector<Columns> parts = halves(builder, 1, 0, row);
    return builder.map(*only, 0, followed_by(parts[0], parts[1]));
  }

  Plan& plan_;
  std::map<std::pair<std::size_t, std::vector<Type>>, std::optional<std::size_t>> routines_;
};

}  // namespace

Plan compute_uniform_once(Plan plan) {
  UniformWriter writer(plan);
  cut_stages(plan, [&](RoutineBuilder& builder, const Procedure& steps, const Columns& reads) {
    std::optional<Columns> row = writer.turn(builder, steps, reads);
    if (row) row = builder.view(*row, {.bits = std::vector(steps.level, View::kRepeat)});
    return row;
  });
  return drop_unused(std::move(plan));
}

bool separate_lawful_steps(Plan& plan, LawFinder& laws) {
  bool is_any_found = false;
  cut_stages(plan, [&](RoutineBuilder& builder, const Procedure& steps, const Columns& reads) {
    const bool is_found = xor_move_of(plan, steps) || laws.find({false, place_in(plan.procedures, steps)},
                                                                reads, builder.slots(reads)) != nullptr;
    is_any_found = is_any_found || is_found;
    return is_found ? std::optional(builder.run(steps, reads)) : std::nullopt;
  });
  return is_any_found;
}

}  // namespace tiezip
