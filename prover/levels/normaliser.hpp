#pragma once

#include "prover/levels/laws.hpp"
#include "prover/levels/polynomial.hpp"

namespace tiezip {

// Gives each evaluated scalar term an equal one, such that many equal terms get the same. Throws Stopped when
// the budget runs out or the assumed rules loop.
class ScalarNormaliser {
 public:
  struct Options {
    bool expands_products = false;
    bool flattens_orders = false;  // nested ge, or nested le, becomes a set
  };

  ScalarNormaliser(TermStore& store, const AssumedLaws& assumed, Options options, Budget& budget)
      : store_(store), assumed_(assumed), options_(options), budget_(budget) {}

  Term operator()(Term term);

  // Of a term whose type is in kRings.
  const Polynomial& expand(Term term) { return polynomial(term); }

  // The laws of the term's outermost operator.
  OperatorLaws laws_of(Term term);

 private:
  const Polynomial& polynomial(Term term);
  Polynomial arithmetic(Term term);
  Polynomial product(const Polynomial& a, const Polynomial& b);
  Polynomial conjugate(const Polynomial& a);
  Polynomial converted(const Polynomial& a, Type ring);
  Term term_of(const Polynomial& polynomial);

  Term simplify(Term term);
  Term simplify_operator(Term term);
  Term rewrite(Term term);
  Term arrange(Term term);

  TermStore& store_;
  const AssumedLaws& assumed_;
  Options options_;
  Budget& budget_;
  Substitution normal_;
  std::unordered_map<Term, Polynomial> polynomials_;
  int rewrites_open_ = 0;
};

// The operands of a nest of the outermost operator of `head`, left to right. A term with another is its own.
std::vector<Term> nested_operands(Term head, Term term);

// The nest of that operator over `operands`, leaning left.
Term nest(TermStore& store, Term head, std::span<const Term> operands);

}  // namespace tiezip
