#include "exec/cube/worker.hpp"

#include <algorithm>

#include "exec/plan/cost.hpp"
#include "exec/plan/formula.hpp"

namespace tiezip {
namespace {

// One round of a swap of two bits.
void pass_on(const CubeTask& task, Nodes nodes, Post& post) {
  const Action& action = *task.action;
  const bool is_relay = action.form == Action::Form::Relay;
  const Label across = is_relay ? action.first : action.second;
  const Label both = action.first | action.second;
  const Label sender = is_relay ? action.first : 0;
  for (const Label side : {sender, sender ^ both}) {
    nodes.side = side;
    for (std::size_t i = 0; i < task.from.size(); ++i) move_across(*task.from[i], nodes, across, *task.to[i]);
    post.record(nodes, across);
  }
}

}  // namespace

StepProgram::StepProgram(const Action& action, std::size_t block, RootTables& roots) {
  const auto* exchange = std::get_if<ExchangeStep>(action.step);
  const Formula& formula = exchange ? exchange->formula : std::get<MapStep>(*action.step).formula;
  const std::size_t side_count = exchange ? 2 : 1;
  const std::size_t positions = std::size_t{1} << std::popcount(action.cohort->window & ~action.first);
  results = output_types(formula);
  results.resize(results.size() / side_count);
  scratch = formula.inputs;
  for (std::size_t side = 0; side < side_count; ++side) {
    is_sender[side] = exchange && sends(*exchange, side);
    sides.emplace_back(slice(formula, side * results.size(), results.size()), positions, block, roots);
    scratch.insert(scratch.end(), sides.back().registers().begin(), sides.back().registers().end());
  }
}

void Post::record(Nodes senders, Label bit) {
  count += senders.labels.size();
  if (!is_traced) return;
  for (const Label label : senders.labels)
    messages.push_back({label | senders.side, (label | senders.side) ^ bit});
}

void Worker::perform(const CubeTask& task, std::size_t begin, std::size_t end, Post& post) {
  const std::vector<Column*> scratch =
      task.program ? scratch_.columns(task.program->scratch) : std::vector<Column*>();
  for (; begin < end; begin += labels_.size()) {
    const Nodes nodes = lowest_nodes(*task.action, begin, std::min(labels_.size(), end - begin));
    if (task.program) {
      compute(task, nodes, scratch, post);
    } else {
      pass_on(task, nodes, post);
    }
  }
}

Nodes Worker::lowest_nodes(const Action& action, std::size_t begin, std::size_t count) {
  const Label varying = action.varying();
  const Label* corner = &action.cohort->corners[begin >> std::popcount(varying)];
  const std::span labels(labels_.data(), count);
  Label offset = deposit(begin, varying);
  const bool is_run =
      begin % count == 0 && std::has_single_bit(count) && (varying & (count - 1)) == count - 1;
  if (is_run) {
    Label next = *corner | offset;
    for (Label& label : labels) label = next++;
  } else {
    for (Label& label : labels) {
      label = *corner | offset;
      offset = (offset - varying) & varying;
      if (offset == 0) ++corner;
    }
  }
  return {labels, 0, is_run};
}

void Worker::compute(const CubeTask& task, Nodes nodes, std::span<Column* const> scratch, Post& post) {
  const StepProgram& program = *task.program;
  const Label bit = task.action->first;
  const std::size_t width = task.from.size();
  const std::size_t side_count = program.sides.size();
  const std::span positions(positions_.data(), nodes.labels.size());
  if (std::ranges::any_of(program.sides, &NodeProgram::uses_position)) {
    const Label window = task.action->cohort->window & ~bit;
    std::ranges::transform(nodes.labels, positions.begin(),
                           [=](Label label) { return extract(label, window); });
  }
  // A node's program is handed its own element, and its partner's only by the sending of a message.
  std::array<std::vector<Column*>, 2> held;
  held.fill(std::vector<Column*>(side_count * width));
  for (std::size_t side = 0; side < side_count; ++side) {
    nodes.side = side * bit;
    const auto element = scratch.subspan(side * width, width);
    for (std::size_t i = 0; i < width; ++i) gather(*task.from[i], nodes, *element[i]);
    std::ranges::copy(element, &held[side][side * width]);
    if (!program.is_sender[side]) continue;
    std::ranges::copy(element, &held[1 - side][side * width]);
    post.record(nodes, bit);
  }
  auto registers = scratch.subspan(side_count * width);
  for (std::size_t side = 0; side < side_count; ++side) {
    nodes.side = side * bit;
    const std::vector<const Column*> results = program.sides[side].run(held[side], positions, registers);
    for (std::size_t i = 0; i < results.size(); ++i) scatter(*results[i], nodes, *task.to[i]);
    registers = registers.subspan(program.sides[side].registers().size());
  }
}

}  // namespace tiezip
