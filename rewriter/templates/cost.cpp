#include "rewriter/templates/cost.hpp"

#include <cmath>

#include "rewriter/templates/local.hpp"

namespace tiezip {
namespace {

// Sums a recurrence over the phases. `prepare` gives, for a member, its cost at a level from its callees' one
// below.
template <class Cost, class Prepare, class OfInv>
std::vector<Cost> solve(const std::vector<Family>& phases, int last, Prepare prepare, OfInv of_inv) {
  std::vector<Cost> total(last + 1);
  for (const Family& phase : phases) {
    std::vector<decltype(prepare(phase.members[0]))> steps;
    for (const Member& member : phase.members) steps.push_back(prepare(member));
    std::vector<std::vector<Cost>> costs(last + 1);
    const auto cost_of = [&](const FamilyCall& callee, int level) -> Cost {
      if (level < 0 || callee.form == FamilyCall::Form::Id) return 0;
      return callee.form == FamilyCall::Form::Inv ? of_inv(level) : costs[level][callee.member];
    };
    for (int level = 0; level <= last; ++level) {
      for (std::size_t i = 0; i < steps.size(); ++i) {
        costs[level].push_back(steps[i](level, cost_of(phase.members[i].f0, level - 1),
                                        cost_of(phase.members[i].f1, level - 1)));
      }
      total[level] += cost_of(phase.root, level);
    }
  }
  return total;
}

bool computes(TermStore& store, const Abstraction& adjuster) {
  return !is_projection(store, adjuster, 0) &&
         !is_projection(store, adjuster, adjuster.parameters.size() - 1);
}

}  // namespace

std::vector<Family> phases_of(const Factors& factors) {
  if (factors.permutation) return {factors.down, *factors.permutation, factors.up};
  if (!factors.homogeneous) return {factors.down, factors.up};
  return {*factors.homogeneous,
          {.root = {FamilyCall::Form::Inv}, .input = factors.up.input, .output = factors.up.input},
          factors.up};
}

std::vector<int> rounds_by_level(TermStore& store, const Factors& factors, int last) {
  const auto prepare = [&](const Member& member) {
    const int own = (needs_exchange(store, member.g, member.h) ? 1 : 0) +
                    (needs_exchange(store, member.k, member.j) ? 1 : 0);
    return [own](int level, int low, int high) { return level == 0 ? 0 : own + std::max(low, high); };
  };
  const bool is_routed = factors.permutation && !factors.permutation->members.empty();
  std::vector<int> rounds = solve<int>(is_routed ? std::vector{factors.down, factors.up} : phases_of(factors),
                                       last, prepare, [](int level) { return 2 * (level / 2); });
  for (int level = 0; is_routed && level <= last; ++level) rounds[level] += routing_rounds(level);
  return rounds;
}

std::vector<double> work_by_level(TermStore& store, const Factors& factors, int last) {
  const auto prepare = [&](const Member& member) {
    const double base = computes(store, member.t) ? 1 : 0;
    const auto halves =
        std::ranges::count_if(std::array{member.g, member.h, member.k, member.j},
                              [&](const Abstraction& adjuster) { return computes(store, adjuster); });
    return [=](int level, double low, double high) {
      return level == 0 ? base : std::ldexp(halves, level - 1) + low + high;
    };
  };
  return solve<double>(phases_of(factors), last, prepare, [](int) { return 0.0; });
}

int scheduled_rounds(TermStore& store, const Factors& factors, int level) {
  return rounds_by_level(store, factors, level).back();
}

}  // namespace tiezip
