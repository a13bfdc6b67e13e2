#include "prover/kernel/binding.hpp"
#include "prover/kernel/kernel.hpp"

namespace tiezip {
namespace {

Rule rule_of(TermStore& store, const Proposition& proposition, const std::string& name,
             const std::set<int>& fixed_levels) {
  Rule rule{.name = name,
            .variables = proposition.bound,
            .left = proposition.left,
            .right = proposition.right ? proposition.right : truth_like(store, proposition.left)};
  FreeNames bound;
  for (const Term variable : rule.variables) bound.add(variable);
  std::ranges::set_difference(bound.levels, fixed_levels, std::back_inserter(rule.levels));
  bound.levels.insert(fixed_levels.begin(), fixed_levels.end());
  for (const Proposition& premise : proposition.premises)
    rule.premises.push_back(
        rule_of(store, premise, name + "." + std::to_string(rule.premises.size() + 1), bound.levels));
  return rule;
}

}  // namespace

std::vector<Rule> claims_of(TermStore& store, const Statement& statement) {
  std::vector<Rule> claims;
  for (const Proposition& goal : statement.goals) {
    Proposition whole{.premises = statement.hypotheses, .left = goal.left, .right = goal.right};
    whole.premises.insert(whole.premises.end(), goal.premises.begin(), goal.premises.end());
    whole.bound = statement.variables;
    Rule claim = rule_of(store, whole, "H", {});
    claim.name =
        statement.name + (statement.goals.size() == 1 ? "" : "." + std::to_string(claims.size() + 1));
    for (std::size_t i = 0; i < claim.premises.size(); ++i)
      claim.premises[i].name = "H" + std::to_string(i + 1);
    // Bound variables that share a name get primes.
    claims.push_back(substitute(store, claim, {}));
  }
  return claims;
}

}  // namespace tiezip
