#pragma once

#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/terms/statement.hpp"

namespace tiezip {

// Two scalars are the same(). Their terms hold only what symbolic evaluation gives.
struct Equation {
  Term left;
  Term right;
  friend auto operator<=>(const Equation&, const Equation&) = default;
};

// For all `bound`, which are scalars, the premises imply each conclusion.
struct ScalarFormula {
  std::vector<Term> bound;
  std::vector<ScalarFormula> premises;
  std::vector<Equation> conclusions;

  bool is_plain() const { return bound.empty() && premises.empty(); }
};

// A proposition about lists of known levels, as one about their elements. Its bound variables must be
// scalars.
ScalarFormula unfold_proposition(TermStore& store, Evaluator& evaluator, const Proposition& proposition,
                                 const Assignment& variables);

// Whether it, or a premise within it, is about all lists.
bool binds_lists(const Proposition& proposition);

// Both sides of each equation, the premises' too.
std::vector<Term> sides_of(const ScalarFormula& formula);
std::vector<Term> sides_of(const Proposition& proposition);
std::vector<Term> sides_of(const Statement& statement);

// The subterms of a statement, and of the clauses of each function that it calls.
std::vector<Term> terms_behind(const Statement& statement);

// The formula with `change` applied to each side.
ScalarFormula map_sides(ScalarFormula formula, const std::function<Term(Term)>& change);

}  // namespace tiezip
