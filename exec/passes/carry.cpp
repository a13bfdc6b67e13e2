#include "exec/passes/carry.hpp"

#include <algorithm>

#include "exec/plan/formula.hpp"
#include "exec/plan/permutation.hpp"

namespace tiezip {
namespace {

using namespace permutation;

// Halves that permute in ways of their own could otherwise bring a procedure a layout for each path to it.
constexpr std::size_t kLayoutsForOneProcedure = 64;

bool is_swap(const Formula& exchange) {
  const std::size_t count = exchange.outputs.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Instruction& output = exchange.code[exchange.outputs[i]];
    if (output.form != Instruction::Form::Input || output.index != (i + count / 2) % count) return false;
  }
  return count == exchange.inputs.size();
}

// `positions` is their layout, and has no flips if the formula reads them.
Formula relabelled(Formula formula, const Layout& positions) {
  if (!reads_position(formula)) return formula;
  const Layout read = formula.position_bits.empty() ? positions : then(positions, {formula.position_bits});
  formula.position_bits = is_identity(read) ? std::vector<int>() : read.source_bits;
  return formula;
}

bool is_flipped(const Layout& layout, int bit) { return (layout.flips >> bit & 1) != 0; }

Layout in_order(const Layout& layout) { return identity(static_cast<int>(layout.source_bits.size())); }

// No engine counts positions downwards.
void undo_flips(Carried& carried, std::uint64_t harmless = 0) {
  if ((carried.layout.flips & ~harmless) != 0) carried.settle(in_order(carried.layout));
}

// Names the functions that a fused step stands for, as a composition.
Caption fused(const Caption& first, const Caption& second) {
  if (first.function.empty() || second.function.empty() || first.function.starts_with(second.function))
    return {Caption::Phase::Moving, first.function.empty() ? second.function : first.function};
  return {Caption::Phase::Moving, second.function + " . " + first.function};
}

// Makes the route that ends the steps, if one does, go on to bring each index the element at `source_of` it.
template <class SourceOf>
bool extend_route(PlanSteps& steps, const Caption& caption, const SourceOf& source_of) {
  auto* route = steps.empty() ? nullptr : std::get_if<RouteStep>(&steps.back());
  if (!route) return false;
  std::vector<std::uint32_t> sources(route->sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) sources[i] = route->sources[source_of(i)];
  *route = {std::move(sources), fused(route->caption, caption)};
  return true;
}

}  // namespace

void Carried::settle(const Layout& wanted) {
  const PermuteStep move = then(layout, inverse(wanted));
  if (is_identity(move)) return;
  const Caption caption = fused(layout.caption, wanted.caption);
  if (!extend_route(steps, caption, [&](std::uint64_t index) { return source_of(move, index); }))
    append(steps, moving(move, caption));
  layout = wanted;
}

LayoutCarrier::LayoutCarrier(const Plan& from, Plan& to) : from_(from), to_(to) {
  for (const Procedure& procedure : from.procedures) {
    reads_position_.push_back(std::ranges::any_of(procedure.steps, [&](const PlanStep& step) -> bool {
      if (const auto* map = std::get_if<MapStep>(&step)) return reads_position(map->formula);
      if (const auto* exchange = std::get_if<ExchangeStep>(&step)) return reads_position(exchange->formula);
      const auto* split = std::get_if<SplitStep>(&step);
      return split && (reads_position_[split->low] || reads_position_[split->high]);
    }));
  }
}

Carried LayoutCarrier::carry(std::size_t procedure, const Layout& layout) {
  Carried carried{.layout = layout};
  for (const PlanStep& step : from_.procedures[procedure].steps)
    std::visit([&](const auto& kind) { this->add(kind, carried); }, step);
  return carried;
}

void LayoutCarrier::add(const MapStep& step, Carried& carried) {
  if (reads_position(step.formula)) undo_flips(carried);
  carried.steps.emplace_back(MapStep{relabelled(step.formula, carried.layout), step.caption});
}

void LayoutCarrier::add(const ExchangeStep& step, Carried& carried) {
  const std::uint64_t bit = std::uint64_t{1} << step.bit;
  if (is_swap(step.formula))
    return add(PermuteStep{in_order(carried.layout).source_bits, bit, step.caption}, carried);
  if (reads_position(step.formula)) undo_flips(carried, bit);
  const Layout& layout = carried.layout;
  Formula formula = relabelled(step.formula, narrowed(layout, step.bit));
  if (is_flipped(layout, step.bit)) {
    swap_inputs(formula);
    swap_outputs(formula);
  }
  carried.steps.emplace_back(ExchangeStep{layout.source_bits[step.bit], std::move(formula), step.caption});
}

void LayoutCarrier::add(const PermuteStep& step, Carried& carried) {
  const Caption caption = fused(carried.layout.caption, step.caption);
  carried.layout = then(carried.layout, step);
  if (!is_identity(carried.layout)) carried.layout.caption = caption;
}

void LayoutCarrier::add(const RouteStep& step, Carried& carried) {
  RouteStep route{step.sources, fused(carried.layout.caption, step.caption)};
  if (!is_identity(carried.layout)) {
    for (std::uint32_t& source : route.sources)
      source = static_cast<std::uint32_t>(source_of(carried.layout, source));
  }
  if (!extend_route(carried.steps, route.caption, [&](std::uint64_t index) { return route.sources[index]; }))
    carried.steps.emplace_back(std::move(route));
  carried.layout = in_order(carried.layout);
}

// What both halves are owed goes on with the whole. Where they differ, each ends as it began.
void LayoutCarrier::add(const SplitStep& step, Carried& carried) {
  if (reads_position_[step.low] || reads_position_[step.high])
    undo_flips(carried, std::uint64_t{1} << step.bit);
  if (halves_.size() > kLayoutsForOneProcedure * from_.procedures.size())
    carried.settle(in_order(carried.layout));
  const Layout before = carried.layout;
  const Layout within = narrowed(before, step.bit);
  std::array halves{carry_half(step.low, within), carry_half(step.high, within)};
  if (halves[0].layout != halves[1].layout) {
    for (Carried& half : halves) half.settle(within);
  }
  const int bit = before.source_bits[step.bit];
  carried.layout = widened(halves[0].layout, step.bit, bit, is_flipped(before, step.bit));
  if (!is_identity(carried.layout)) carried.layout.caption = fused(before.caption, halves[0].layout.caption);
  if (is_flipped(before, step.bit)) std::swap(halves[0], halves[1]);
  const int level = from_.procedures[step.low].level;
  append(carried.steps, splitting(to_, bit, {level, std::move(halves[0].steps)},
                                  {level, std::move(halves[1].steps)}, step.caption));
}

const Carried& LayoutCarrier::carry_half(std::size_t procedure, const Layout& layout) {
  const std::tuple key(procedure, layout.source_bits, layout.flips);
  if (!halves_.contains(key)) halves_.emplace(key, carry(procedure, layout));
  return halves_.at(key);
}

bool only_moves(const PlanStep& step) {
  if (const auto* exchange = std::get_if<ExchangeStep>(&step)) return is_swap(exchange->formula);
  return std::holds_alternative<PermuteStep>(step) || std::holds_alternative<RouteStep>(step);
}

}  // namespace tiezip
