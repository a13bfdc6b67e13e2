#include "rewriter/templates/local.hpp"

#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/rules/rule.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

// No source text can make this name.
Term element_variable(TermStore& store, Term leaf) {
  return store.variable("#" + std::to_string(leaf.id()), leaf.type().element());
}

// The adjuster's element with every scalar function put in.
Term inlined_element(TermStore& store, Term local) {
  const Term element = element_term(store, local, [&](Term leaf) { return element_variable(store, leaf); });
  Budget unlimited;
  return store.constant(Evaluator(store, unlimited).evaluate(element), element.type());
}

}  // namespace

bool is_positional(Term term) {
  return term.is(Kind::Iota) || term.is(Kind::Roots) || term.is(Kind::Twiddles) || term.is(Kind::Len);
}

Term apply_adjuster(TermStore& store, const Abstraction& adjuster, std::initializer_list<Term> lists) {
  Substitution arguments;
  for (std::size_t i = 0; i < lists.size(); ++i) arguments[adjuster.parameters[i]] = lists.begin()[i];
  return substitute(store, adjuster.body, arguments);
}

Term element_term(TermStore& store, Term local, const std::function<Term(Term)>& leaf) {
  Substitution done;
  const std::function<Term(Term)> element_of = [&](Term term) {
    if (const auto known = done.find(term); known != done.end()) return known->second;
    if (term.type().is_scalar() && !term.has_variables()) return term;
    if (term.is(Kind::Fill)) return done[term] = element_of(term[0]);
    if (term.is(Kind::Len) || (term.type().is_list() && !is_pointwise(term))) return done[term] = leaf(term);
    std::vector<Term> operands;
    for (const Term operand : term.operands()) operands.push_back(element_of(operand));
    return done[term] = store.rebuild(term, operands);
  };
  return element_of(local);
}

bool reads_parameter(TermStore& store, const Abstraction& adjuster, std::size_t index) {
  const std::vector<Term> read = variables_of(inlined_element(store, adjuster.body));
  return std::ranges::count(read, element_variable(store, adjuster.parameters[index])) > 0;
}

bool needs_exchange(TermStore& store, const Abstraction& low, const Abstraction& high) {
  return reads_parameter(store, low, 1) || reads_parameter(store, high, 0);
}

bool is_projection(TermStore& store, const Abstraction& adjuster, std::size_t index) {
  const Term parameter = adjuster.parameters[index];
  return adjuster.body == parameter ||
         inlined_element(store, adjuster.body) == inlined_element(store, parameter);
}

}  // namespace tiezip
