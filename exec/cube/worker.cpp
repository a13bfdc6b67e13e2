#include "exec/cube/worker.hpp"

#include <algorithm>

#include "exec/plan/cost.hpp"
#include "exec/plan/formula.hpp"

namespace tiezip::cube {
namespace {

// For a Lift or a Land.
void renumber(const Chore& chore, std::size_t first, std::size_t begin, std::size_t end) {
  const Action& action = *chore.action;
  const Affine same = action.widened(natural(std::popcount(action.cohort->window)));
  const Affine moved = action.beat->form == Beat::Form::Lift ? action.widened(action.beat->placement) : same;
  for (std::size_t i = 0; i < chore.from.size(); ++i)
    copy_along(*chore.from[i], {same, chore.level, first}, *chore.to[i], {moved, chore.level, first}, begin,
               end);
}

}  // namespace

StepProgram::StepProgram(const Action& action, std::size_t block, RootTables& roots) {
  const auto* exchange = std::get_if<ExchangeStep>(action.step);
  const Formula& formula = exchange ? exchange->formula : std::get<MapStep>(*action.step).formula;
  const std::size_t side_count = exchange ? 2 : 1;
  const std::size_t positions = std::size_t{1} << std::popcount(action.cohort->window & ~action.across);
  results = output_types(formula);
  results.resize(results.size() / side_count);
  scratch = formula.inputs;
  for (std::size_t side = 0; side < side_count; ++side) {
    is_sender[side] = exchange && sends(*exchange, side);
    sides.emplace_back(slice(formula, side * results.size(), results.size()), positions, block, roots);
    scratch.insert(scratch.end(), sides.back().registers().begin(), sides.back().registers().end());
  }
}

void Worker::perform(const Chore& chore, std::size_t begin, std::size_t end) {
  const Action& action = *chore.action;
  const std::vector<Column*> scratch =
      chore.program ? scratch_.columns(chore.program->scratch) : std::vector<Column*>();
  if (!chore.program && action.beat->form != Beat::Form::Switch) {
    const std::size_t each = chore.groups_of_corner();
    for (std::size_t corner = begin / each; corner * each < end; ++corner) {
      const std::size_t before = corner * each;
      renumber(chore, action.cohort->corners[corner], std::max(begin, before) - before,
               std::min(end - before, each));
    }
    return;
  }
  for (; begin < end; begin += labels_.size()) {
    const Nodes nodes = lowest_nodes(chore, begin, std::min(labels_.size(), end - begin));
    if (chore.program) {
      compute(chore, nodes, scratch);
    } else {
      cross(chore, nodes);
    }
  }
}

Nodes Worker::lowest_nodes(const Chore& chore, std::size_t begin, std::size_t count) {
  const Action& action = *chore.action;
  const Label varying = action.varying() | ~low_bits(chore.level);
  const std::size_t each = chore.groups_of_corner();
  const Label* corner = &action.cohort->corners[begin / each];
  begin %= each;
  const std::span labels(labels_.data(), count);
  Label offset = deposit(begin, varying);
  const bool is_run = begin % count == 0 && std::has_single_bit(count) && begin + count <= each &&
                      (varying & (count - 1)) == count - 1;
  if (is_run) {
    Label next = *corner | action.slice | offset;
    for (Label& label : labels) label = next++;
  } else {
    const Label slice = action.slice;
    const Label limit = chore.lists << chore.level;
    for (Label& label : labels) {
      label = *corner | slice | offset;
      offset = (offset - varying) & varying;
      if (offset != limit) continue;
      offset = 0;
      ++corner;
    }
  }
  return {labels, 0, is_run};
}

void Worker::cross(const Chore& chore, Nodes nodes) {
  const Action& action = *chore.action;
  const auto end = std::ranges::copy_if(nodes.labels, positions_.begin(), [&](Label label) {
                     return action.beat->is_crossed[extract(label, action.cohort->window)];
                   }).out;
  for (Column* column : chore.from) swap_across(*column, {positions_.begin(), end}, action.across);
}

void Worker::compute(const Chore& chore, Nodes nodes, std::span<Column* const> scratch) {
  const StepProgram& program = *chore.program;
  const Label bit = chore.action->across;
  const std::size_t width = chore.from.size();
  const std::size_t side_count = program.sides.size();
  const std::span positions(positions_.data(), nodes.labels.size());
  if (std::ranges::any_of(program.sides, &NodeProgram::uses_position)) {
    const Label window = chore.action->cohort->window & ~bit;
    std::ranges::transform(nodes.labels, positions.begin(),
                           [=](Label label) { return extract(label, window); });
  }
  // A node's program is handed its own element, and its partner's only by the sending of a message.
  std::array<std::vector<Column*>, 2> held;
  held.fill(std::vector<Column*>(side_count * width));
  for (std::size_t side = 0; side < side_count; ++side) {
    nodes.side = side * bit;
    const auto element = scratch.subspan(side * width, width);
    for (std::size_t i = 0; i < width; ++i) gather(*chore.from[i], nodes, *element[i]);
    std::ranges::copy(element, held[side].data() + side * width);
    if (program.is_sender[side]) std::ranges::copy(element, held[1 - side].data() + side * width);
  }
  auto registers = scratch.subspan(side_count * width);
  for (std::size_t side = 0; side < side_count; ++side) {
    nodes.side = side * bit;
    const std::vector<const Column*> results = program.sides[side].run(held[side], positions, registers);
    for (std::size_t i = 0; i < results.size(); ++i) scatter(*results[i], nodes, *chore.to[i]);
    registers = registers.subspan(program.sides[side].registers().size());
  }
}

}  // namespace tiezip::cube
