#include "prover/claims/generated_claims.hpp"

#include <fmt/core.h>

#include "rewriter/base/limits.hpp"
#include "rewriter/templates/cost.hpp"
#include "rewriter/templates/local.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

Term list_parameter(const Abstraction& function) {
  return *std::ranges::find_if(function.parameters,
                               [](Term parameter) { return parameter.type().is_list(); });
}

// The list goes by the name `input`, as in any equation of functions.
Statement equation(TermStore& store, std::string name, Term list, Term left, Term right) {
  Statement statement{.name = std::move(name), .element = list.type().element()};
  const std::vector<Term> names = variables_of(store.tuple({left, right}));
  const Term input =
      std::ranges::count(names, "input", &Term::name) > 0 ? list : store.variable("input", list.type());
  const Term both = substitute(store, store.tuple({left, right}), {{list, input}});
  statement.goals = {{.left = both[0], .right = both[1]}};
  statement.variables = variables_of(both);
  statement.functions = functions_run_by(both.operands());
  std::erase_if(statement.functions, [](const Function* function) { return !function->is_quantified(); });
  return statement;
}

}  // namespace

std::vector<Statement> claims_of_factors(TermStore& store, const Abstraction& function,
                                         const Factors& factors) {
  const Term list = list_parameter(function);
  const Term down = apply_family(store, factors.down, list);
  const Term moved = factors.permutation ? apply_family(store, *factors.permutation, down) : down;
  std::vector claims{
      equation(store, "decomposition", list, function.body, apply_family(store, factors.up, moved))};
  if (factors.homogeneous) {
    claims.push_back(equation(store, "cross_homogeneous", list, store.primitive(Kind::Inv, down),
                              apply_family(store, *factors.homogeneous, list)));
  }
  return claims;
}

// If each member of a phase exchanges at most once before its callees run side by side, then its rounds obey
// R(n + 1) <= 1 + R(n), and those of id and inv are at most n. So each phase takes at most n, by induction.
// A phase that adjusts nothing is one permutation, which is routed in under 2n.
std::optional<std::string> fault_in_rounds(TermStore& store, const Factors& factors) {
  const std::vector<Family> phases = phases_of(factors);
  for (const Family& phase : phases) {
    const auto only_moves = [&](const Member& member) { return adjusts_nothing(store, member); };
    if (&phase == &phases[1] && factors.permutation) {
      if (!std::ranges::all_of(phase.members, only_moves)) return "the permutation changes elements";
      continue;
    }
    for (const Member& member : phase.members) {
      if (member.split != member.join)
        return fmt::format("`{}` joins with another constructor than it splits with", member.name);
      if (needs_exchange(store, member.g, member.h) && needs_exchange(store, member.k, member.j))
        return fmt::format("`{}` exchanges both before and after its calls", member.name);
    }
  }
  const std::vector<int> rounds = rounds_by_level(store, factors, limits::kLevel);
  for (int level = 0; level <= limits::kLevel; ++level) {
    const int bound = rounds_per_level(factors) * level;
    if (rounds[level] > bound)
      return fmt::format("level {} takes {} rounds, but the bound is {}", level, rounds[level], bound);
  }
  return std::nullopt;
}

}  // namespace tiezip
