#include "workspace/evaluate.hpp"

#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/specialise/specialiser.hpp"

namespace tiezip {

std::string evaluate_expression(const Spec& spec, const std::string& expression, std::optional<Type> element,
                                Budget& budget) {
  TermStore store;
  Specialiser specialiser(spec, store, Purpose::Running);
  const Term term = specialiser.expression(expression, element);
  return to_source(Evaluator(store, budget).run_partial_functions().evaluate(term), term.type());
}

}  // namespace tiezip
