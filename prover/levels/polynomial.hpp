#pragma once

#include <boost/container/small_vector.hpp>

#include "prover/kernel/polynomial.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// A polynomial in terms, with coefficients of a type in kRings. Each has one form.
class Polynomial {
 public:
  // Factors in rising order, each as often as its exponent says.
  using Monomial = boost::container::small_vector<Term, 2>;
  struct Summand {  // NOLINT(bugprone-exception-escape): moving a small_vector does not grow it
    Monomial monomial;
    Value coefficient;
  };

  // Sorts and collects the summands.
  Polynomial(Type ring, std::vector<Summand> summands);
  static Polynomial constant(Type ring, Value value) { return {ring, {{{}, std::move(value)}}}; }
  static Polynomial factor(Term term) { return {term.type(), {{{term}, number(term.type(), 1)}}}; }

  Type ring() const { return ring_; }
  // By rising monomial, none with coefficient 0.
  const std::vector<Summand>& summands() const { return summands_; }
  bool is_constant() const { return summands_.empty() || summands_.back().monomial.empty(); }

  Polynomial plus(const Polynomial& other, Budget& budget) const;
  Polynomial times(const Polynomial& other, Budget& budget) const;

  // A balanced sum of products.
  Term to_term(TermStore& store) const;

 private:
  Type ring_;
  std::vector<Summand> summands_;
};

}  // namespace tiezip
