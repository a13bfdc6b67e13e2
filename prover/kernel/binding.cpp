#include "prover/kernel/binding.hpp"

namespace tiezip {

Goal open_rule(const Goal& context, const Rule& rule) {
  FreeNames hidden = bound_names(rule);
  Goal goal{.left = rule.left, .right = rule.right};
  for (const Term variable : context.variables) {
    const bool is_hidden =
        free_names(variable).meets(hidden) ||
        std::ranges::any_of(rule.variables, [&](Term bound) { return bound.name() == variable.name(); });
    if (is_hidden) {
      hidden.variables.insert(variable);
    } else {
      goal.variables.push_back(variable);
    }
  }
  for (const Rule& fact : context.facts) {
    if (!free_names(fact).meets(hidden)) goal.facts.push_back(fact);
  }
  goal.variables.insert(goal.variables.end(), rule.variables.begin(), rule.variables.end());
  goal.facts.insert(goal.facts.end(), rule.premises.begin(), rule.premises.end());
  return goal;
}

}  // namespace tiezip
