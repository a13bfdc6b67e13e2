#include "exec/plan/cost.hpp"

#include <algorithm>
#include <numeric>

#include "exec/plan/formula.hpp"

namespace tiezip {
namespace {

Cost& operator+=(Cost& cost, const Cost& next) {
  cost.rounds += next.rounds;
  cost.messages += next.messages;
  cost.operations += next.operations;
  return cost;
}

double operations_of(const Formula& formula, std::uint64_t times) {
  return static_cast<double>(formula.code.size() + formula.outputs.size()) * static_cast<double>(times);
}

struct StepCost {
  std::uint64_t nodes;
  const std::vector<Cost>& procedures;

  Cost operator()(const MapStep& step) const { return {0, 0, operations_of(step.formula, nodes)}; }
  Cost operator()(const ExchangeStep& step) const {
    const int senders = static_cast<int>(sends(step, 0)) + static_cast<int>(sends(step, 1));
    return {senders > 0 ? 1 : 0, senders * (nodes / 2), operations_of(step.formula, nodes / 2)};
  }
  Cost operator()(const PermuteStep& step) const {
    const std::size_t swaps = bit_swaps(step).size();
    return {static_cast<int>(2 * swaps), swaps * nodes, static_cast<double>(2 * swaps * nodes)};
  }
  Cost operator()(const RouteStep& /*step*/) const { throw std::logic_error("no cost for a route"); }
  Cost operator()(const SplitStep& step) const {
    const Cost& low = procedures[step.low];
    const Cost& high = procedures[step.high];
    return {std::max(low.rounds, high.rounds), low.messages + high.messages,
            low.operations + high.operations};
  }
};

}  // namespace

Cost cost_of(const Plan& plan) {
  std::vector<Cost> procedures;
  for (const Procedure& procedure : plan.procedures) {
    Cost cost;
    for (const PlanStep& step : procedure.steps)
      cost += std::visit(StepCost{std::uint64_t{1} << procedure.level, procedures}, step);
    procedures.push_back(cost);
  }
  Cost total;
  for (const Operation& operation : plan.main.operations)
    total += procedures[std::get<Stage>(operation).procedure];
  return total;
}

bool sends(const ExchangeStep& step, std::size_t side) {
  const std::size_t width = step.formula.outputs.size() / 2;
  const Formula partner = slice(step.formula, (1 - side) * width, width);
  return std::ranges::any_of(partner.code, [&](const Instruction& instruction) {
    return instruction.form == Instruction::Form::Input &&
           instruction.index / (partner.inputs.size() / 2) == side;
  });
}

std::vector<std::array<int, 2>> bit_swaps(const PermuteStep& step) {
  std::vector<int> held(step.source_bits.size());
  std::iota(held.begin(), held.end(), 0);
  std::vector<std::array<int, 2>> swaps;
  for (int bit = 0; bit < std::ssize(held); ++bit) {
    const auto place = static_cast<int>(std::ranges::find(held, step.source_bits[bit]) - held.begin());
    if (place == bit) continue;
    std::swap(held[bit], held[place]);
    swaps.push_back({bit, place});
  }
  return swaps;
}

}  // namespace tiezip
