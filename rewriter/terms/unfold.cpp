#include "rewriter/terms/unfold.hpp"

#include "rewriter/terms/level_match.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

bool match(Term pattern, Term term, LevelMatch& levels, Substitution& substitution) {
  if (pattern.is(Kind::Variable)) {
    substitution[pattern] = term;
    return levels.match(pattern.type(), term.type());
  }
  if (pattern.is(Kind::Single))
    return term.is(Kind::Single) && match(pattern[0], term[0], levels, substitution);
  return term.is(pattern.constructor()) && match(pattern[0], term[0], levels, substitution) &&
         match(pattern[1], term[1], levels, substitution);
}

Term unfold_lifted(TermStore& store, Term call) {
  const Clause& clause = call.function().clauses.front();
  Substitution operands;
  for (std::size_t i = 0; i < clause.patterns.size(); ++i) operands[clause.patterns[i]] = call[i];
  return lift(store, clause.body, operands,
              *std::ranges::find_if(call.operands(), [](Term operand) { return operand.type().is_list(); }));
}

}  // namespace

Term unfold(TermStore& store, Term call) {
  if (call.is_lifted() && !call.function().is_opaque) return unfold_lifted(store, call);
  for (const Clause& clause : call.function().clauses) {
    LevelMatch levels;
    Substitution substitution;
    std::size_t i = 0;
    while (i < clause.patterns.size() && match(clause.patterns[i], call[i], levels, substitution)) ++i;
    if (i == clause.patterns.size()) return substitute(store, clause.body, substitution);
  }
  return {};
}

Term substitute_lifted(TermStore& store, Term scalar, Substitution values) {
  const auto is_operator = [](Term term) {
    return !term.operands().empty() && std::ranges::all_of(term.operands(), &Type::is_scalar, &Term::type);
  };
  for (const Term term : subterms(scalar, is_operator)) {
    if (!is_operator(term)) {
      values.try_emplace(term, term);
      continue;
    }
    std::vector<Term> operands;
    for (const Term operand : term.operands()) operands.push_back(values.at(operand));
    values[term] = term.is(Kind::Tuple) ? store.lifted_tuple(operands) : store.rebuild(term, operands);
  }
  return values.at(scalar);
}

Term lift(TermStore& store, Term scalar, Substitution values, Term along) {
  const auto makes_lists = [](Term term) {
    return term.has_variables() && !term.is(Kind::Variable) &&
           (!term.type().is_scalar() || (term.is(Kind::Call) && !term.function().is_scalar()));
  };
  if (std::ranges::any_of(subterms(scalar, &Term::has_variables), makes_lists)) return {};
  const Term lifted = substitute_lifted(store, scalar, std::move(values));
  return lifted.type().is_list() ? lifted : store.fill(lifted, along);
}

Term unlift(TermStore& store, Term lifted, const std::function<Term(Term)>& element_of) {
  if (lifted.is(Kind::Fill)) return lifted[0];
  std::vector<Term> operands;
  for (const Term operand : lifted.operands())
    operands.push_back(operand.type().is_list() ? element_of(operand) : operand);
  return store.rebuild(lifted, operands);
}

}  // namespace tiezip
