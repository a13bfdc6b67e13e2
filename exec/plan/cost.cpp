#include "exec/plan/cost.hpp"

#include <algorithm>

#include "exec/cube/itinerary.hpp"
#include "exec/plan/formula.hpp"

namespace tiezip {

Cost cost_of(const Plan& plan) { return cube::Itineraries(plan).main().cost; }

int rounds_of(const PermuteStep& step) {
  const cube::Affine start = cube::natural(std::ssize(step.source_bits));
  return std::ssize(cube::hops_between(start, cube::destinations(step)));
}

bool sends(const ExchangeStep& step, std::size_t side) {
  const std::size_t width = step.formula.outputs.size() / 2;
  const Formula partner = slice(step.formula, (1 - side) * width, width);
  return std::ranges::any_of(partner.code, [&](const Instruction& instruction) {
    return instruction.form == Instruction::Form::Input &&
           instruction.index / (partner.inputs.size() / 2) == side;
  });
}

}  // namespace tiezip
