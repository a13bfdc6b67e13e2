#include "prover/smt/validity.hpp"

#include <utility>

#include "prover/smt/solver.hpp"
#include "prover/smt/zero_one.hpp"

namespace tiezip {

bool is_valid(TermStore& store, const Proposition& goal, std::span<const Proposition> hypotheses,
              Budget& budget, unsigned effort) {
  Evaluator evaluator(store, budget);
  // A variable that the goal binds is not the free one of that name in a hypothesis.
  Proposition opened = goal;
  Assignment renamed;
  for (const Term variable : std::exchange(opened.bound, {}))
    renamed[variable] = symbolic_value(store, store.variable(variable.name() + "@goal", variable.type()));
  ScalarFormula formula = unfold_proposition(store, evaluator, opened, renamed);
  if (std::ranges::all_of(formula.conclusions, [](const Equation& each) { return each.left == each.right; }))
    return true;
  for (const Proposition& hypothesis : hypotheses) {
    if (!binds_lists(hypothesis))
      formula.premises.push_back(unfold_proposition(store, evaluator, hypothesis, {}));
  }
  return decide_by_zero_one(store, formula, budget).is_valid() || decide(formula, budget, effort).is_valid();
}

}  // namespace tiezip
