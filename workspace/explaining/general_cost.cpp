#include "workspace/explaining/general_cost.hpp"

#include <cmath>

#include <fmt/format.h>

#include "exec/passes/pipeline.hpp"
#include "exec/plan/cost.hpp"
#include "exec/plan/general/lower_general.hpp"
#include "exec/plan/work.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

constexpr int kRoundsListed = 9;
// Six apart, since a function that takes two or three levels at a time grows in steps.
constexpr int kStride = 6;
constexpr int kHighLevel = 20;
constexpr int kMiddleLevel = kHighLevel - kStride;
constexpr int kLowLevel = kMiddleLevel - kStride;

// With each level variable at that value.
std::vector<int> levels_at(const Abstraction& function, int value) {
  std::vector<int> levels;
  levels.reserve(function.parameters.size());
  for (const Term list : function.parameters)
    levels.push_back(list.level().offset + (list.level().is_constant() ? 0 : value));
  return levels;
}

// Fits n^k * b^n, with the least k for which b is whole. Otherwise it gives b alone.
std::string growth_of(double low, double middle, double high) {
  constexpr double kTolerance = 0.025;
  if (low == 0) return "O(1)";
  const double ratio = std::pow(high / middle, 1.0 / kStride);
  const double base = std::floor(ratio + 0.1);
  const double power =
      std::round(std::log(high / low / std::pow(base, 2 * kStride)) / std::log(1.0 * kHighLevel / kLowLevel));
  const double fitted = base * std::pow(1.0 * kHighLevel / kMiddleLevel, power / kStride);
  if (power < 0 || power > 3 || std::abs(fitted / ratio - 1) > kTolerance)
    return fmt::format("about {:.1f}^n", ratio);
  std::vector<std::string> factors;
  if (power > 0) factors.push_back(power == 1 ? "n" : fmt::format("n^{:.0f}", power));
  if (base > 1) factors.push_back(fmt::format("{:.0f}^n", base));
  return factors.empty() ? "O(1)" : fmt::format("about {}", fmt::join(factors, " * "));
}

}  // namespace

std::optional<ExplainedCost> general_cost(const Spec& spec, const std::string& expression,
                                          std::optional<Type> element) try {
  TermStore store;
  Specialiser specialiser(spec, store, Purpose::Running);
  const Abstraction function = specialiser.function(expression, element);
  if (first_partial_in({&function.body, 1}) || function.parameters.front().level().is_constant())
    return std::nullopt;
  Budget unlimited;
  std::vector<std::uint64_t> rounds;
  rounds.reserve(kRoundsListed);
  for (int value = 0; value < kRoundsListed; ++value)
    rounds.push_back(cost_of(make_plan(store, function, levels_at(function, value), unlimited)).rounds);
  const auto work_at = [&](int value) {
    return work_of(lower_general(store, function, levels_at(function, value), unlimited));
  };
  return ExplainedCost{.rounds = fmt::format("{}, ... from n = {} on", fmt::join(rounds, ", "),
                                             levels_at(function, 0).front()),
                       .work = growth_of(work_at(kLowLevel), work_at(kMiddleLevel), work_at(kHighLevel))};
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace tiezip
