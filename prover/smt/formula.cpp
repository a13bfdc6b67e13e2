#include "prover/smt/formula.hpp"

#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

// With no `right`, each scalar of `left` is true.
void equate(TermStore& store, const Value& left, const Value* right, Type type, std::vector<Equation>& all) {
  if (type.is_scalar()) {
    const Equation equation{store.constant(left, type),
                            right ? store.constant(*right, type) : store.boolean(true)};
    all.push_back(equation);
    return;
  }
  for (std::size_t i = 0; i < left.items().size(); ++i) {
    equate(store, left.items()[i], right ? &right->items()[i] : nullptr,
           type.is_list() ? type.element() : type.parts()[i], all);
  }
}

}  // namespace

ScalarFormula unfold_proposition(TermStore& store, Evaluator& evaluator, const Proposition& proposition,
                                 const Assignment& variables) {
  Assignment unbound = variables;
  for (const Term variable : proposition.bound) unbound.erase(variable);
  ScalarFormula formula{.bound = proposition.bound};
  for (const Proposition& premise : proposition.premises)
    formula.premises.push_back(unfold_proposition(store, evaluator, premise, unbound));
  const Value left = evaluator.evaluate(proposition.left, unbound);
  const Value right = proposition.right ? evaluator.evaluate(proposition.right, unbound) : Value();
  equate(store, left, proposition.right ? &right : nullptr, proposition.left.type(), formula.conclusions);
  return formula;
}

bool binds_lists(const Proposition& proposition) {
  return std::ranges::any_of(proposition.bound, [](Term variable) { return !variable.type().is_scalar(); }) ||
         std::ranges::any_of(proposition.premises, binds_lists);
}

std::vector<Term> sides_of(const ScalarFormula& formula) {
  std::vector<Term> sides;
  for (const ScalarFormula& premise : formula.premises)
    std::ranges::copy(sides_of(premise), std::back_inserter(sides));
  for (const auto& [left, right] : formula.conclusions) sides.insert(sides.end(), {left, right});
  return sides;
}

std::vector<Term> sides_of(const Proposition& proposition) {
  std::vector<Term> sides;
  for (const Proposition& premise : proposition.premises)
    std::ranges::copy(sides_of(premise), std::back_inserter(sides));
  sides.push_back(proposition.left);
  if (proposition.right) sides.push_back(proposition.right);
  return sides;
}

std::vector<Term> sides_of(const Statement& statement) {
  std::vector<Term> sides;
  for (const auto* propositions : {&statement.hypotheses, &statement.goals}) {
    for (const Proposition& proposition : *propositions)
      std::ranges::copy(sides_of(proposition), std::back_inserter(sides));
  }
  return sides;
}

std::vector<Term> terms_behind(const Statement& statement) {
  std::vector<Term> roots = sides_of(statement);
  for (const Function* function : functions_of(roots)) {
    for (const Clause& clause : function->clauses) roots.push_back(clause.body);
  }
  return subterms(roots);
}

ScalarFormula map_sides(ScalarFormula formula, const std::function<Term(Term)>& change) {
  for (ScalarFormula& premise : formula.premises) premise = map_sides(std::move(premise), change);
  for (Equation& equation : formula.conclusions) equation = {change(equation.left), change(equation.right)};
  return formula;
}

}  // namespace tiezip
