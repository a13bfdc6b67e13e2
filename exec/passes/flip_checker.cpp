#include "exec/passes/flip_checker.hpp"

#include <fmt/core.h>

#include "exec/passes/formula_terms.hpp"
#include "exec/plan/editing.hpp"
#include "exec/plan/formula.hpp"
#include "prover/smt/validity.hpp"

namespace tiezip {
namespace {

std::vector<Term> with_sides(std::vector<Term> atoms, std::uint64_t side) {
  if (side % 2 == 1) std::rotate(atoms.begin(), atoms.begin() + std::ssize(atoms) / 2, atoms.end());
  return atoms;
}

}  // namespace

bool FlipChecker::accepts(const FlipRewrite& rewrite) {
  const Procedure& original = procedures_.at(rewrite.original);
  const Procedure& rewritten = procedures_.at(rewrite.rewritten);
  const std::size_t steps = original.steps.size();
  if (rewritten.level != original.level || rewritten.steps.size() != steps ||
      rewrite.flips.size() != steps + 1)
    return false;
  for (std::size_t i = 0; i < steps; ++i) {
    if (!agree(original.steps[i], rewritten.steps[i], {rewrite.flips[i], rewrite.flips[i + 1]})) return false;
  }
  accepted_.emplace(rewrite.original, rewrite.rewritten, rewrite.flips.front(), rewrite.flips.back());
  return true;
}

bool FlipChecker::agree(const PlanStep& original, const PlanStep& rewritten, Flips flips) {
  if (original.index() != rewritten.index()) return false;
  if (flips.before == 0 && flips.after == 0 && original == rewritten) return true;
  if (const auto* map = std::get_if<MapStep>(&original))
    return flips.before == flips.after &&
           agree(map->formula, std::get<MapStep>(rewritten).formula, {}, flips.before != 0);
  if (const auto* split = std::get_if<SplitStep>(&original))
    return halves_agree(*split, std::get<SplitStep>(rewritten), flips);
  const auto* exchange = std::get_if<ExchangeStep>(&original);
  if (!exchange) return false;
  const int bit = exchange->bit;
  const std::uint64_t others = index_without(flips.before, bit);
  const auto& other = std::get<ExchangeStep>(rewritten);
  return other.bit == bit && index_without(flips.after, bit) == others &&
         agree(exchange->formula, other.formula, {flips.before >> bit, flips.after >> bit}, others != 0);
}

bool FlipChecker::halves_agree(const SplitStep& original, const SplitStep& rewritten, Flips flips) const {
  const int bit = original.bit;
  const std::uint64_t before = index_without(flips.before, bit);
  const std::uint64_t after = index_without(flips.after, bit);
  const auto follows = [&](std::size_t from, std::size_t to) {
    return (from == to && before == 0 && after == 0) || accepted_.contains({from, to, before, after});
  };
  const bool swaps = (flips.before >> bit & 1) != 0;
  return rewritten.bit == bit && ((flips.before ^ flips.after) >> bit & 1) == 0 &&
         follows(original.low, swaps ? rewritten.high : rewritten.low) &&
         follows(original.high, swaps ? rewritten.low : rewritten.high);
}

bool FlipChecker::agree(const Formula& original, const Formula& rewritten, Flips sides, bool moves_position) {
  if (original.inputs != rewritten.inputs || output_types(original) != output_types(rewritten)) return false;
  std::vector<Term> inputs;
  inputs.reserve(original.inputs.size());
  for (const Type atom : original.inputs)
    inputs.push_back(store_.variable(fmt::format("x{}", inputs.size()), atom));
  // Nothing is assumed about a position that is read differently.
  const bool is_same_position = !moves_position && original.position_bits == rewritten.position_bits;
  const std::vector<Term> expected = with_sides(terms_of(store_, original, inputs, "here"), sides.after);
  const std::vector<Term> found =
      terms_of(store_, rewritten, with_sides(inputs, sides.before), is_same_position ? "here" : "elsewhere");
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto [answer, is_new] = answers_.try_emplace({expected[i], found[i]});
    if (is_new) answer->second = is_valid(store_, {.left = expected[i], .right = found[i]}, {}, budget_);
    if (!answer->second) return false;
  }
  return true;
}

}  // namespace tiezip
