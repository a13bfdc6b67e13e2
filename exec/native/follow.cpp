#include "exec/native/follow.hpp"

#include <bit>

namespace tiezip::native {
namespace {

using Ids = std::vector<Flow::Id>;

struct Follower {
  Flow& flow;
  const Plan& plan;
  Batch batch;
  int level;
  const Ids& row;

  Ids viewed(const Index& index) const {
    Ids views = row;
    for (Flow::Id& id : views) id = flow.view(id, over_batch(index, level, batch));
    return views;
  }

  Ids half(int bit, bool side) const { return viewed(Index::natural(level).half(bit, side)); }

  Ids joined(int bit, std::span<const Flow::Id> low, std::span<const Flow::Id> high) const {
    Ids whole;
    for (std::size_t atom = 0; atom < low.size(); ++atom)
      whole.push_back(flow.join(batch.low + bit, low[atom], high[atom]));
    return whole;
  }

  Ids operator()(const MapStep& step) const {
    return flow.map(step.formula, row, position_in(step.formula, level, batch));
  }

  Ids operator()(const ExchangeStep& step) const {
    Ids inputs = half(step.bit, false);
    std::ranges::copy(half(step.bit, true), std::back_inserter(inputs));
    const Ids outputs = flow.map(step.formula, inputs, position_in(step.formula, level - 1, batch));
    return joined(step.bit, std::span(outputs).first(outputs.size() / 2),
                  std::span(outputs).last(outputs.size() / 2));
  }

  Ids operator()(const PermuteStep& step) const {
    return viewed(Index{step.source_bits}.at({first_dimensions(level), step.flips}));
  }

  Ids operator()(const RouteStep& /*step*/) const { throw std::logic_error("a route is no view"); }

  Ids operator()(const SplitStep& step) const {
    const Ids low = follow(flow, plan, step.low, batch, half(step.bit, false));
    return joined(step.bit, low, follow(flow, plan, step.high, batch, half(step.bit, true)));
  }
};

}  // namespace

Index position_in(const Formula& formula, int level, Batch batch) {
  Index position{std::vector(level + batch.bits(), Index::kNone)};
  for (int bit = 0; bit < level; ++bit) {
    const Mask read = formula.position_read(Mask{1} << bit);
    if (read != 0) position.bits[batch.low + bit] = std::countr_zero(read);
  }
  return position;
}

Index over_batch(const Index& index, int read_level, Batch batch) {
  Index whole{first_dimensions(batch.low), index.origin << batch.low};
  for (const int bit : index.bits) whole.bits.push_back(bit == Index::kNone ? bit : batch.low + bit);
  for (int bit = 0; bit < batch.high; ++bit) whole.bits.push_back(batch.low + read_level + bit);
  return whole;
}

std::vector<Flow::Id> follow(Flow& flow, const Plan& plan, std::size_t procedure, Batch batch,
                             std::vector<Flow::Id> row) {
  for (const PlanStep& step : plan.procedures[procedure].steps)
    row = std::visit(Follower{flow, plan, batch, plan.procedures[procedure].level, row}, step);
  return row;
}

}  // namespace tiezip::native
