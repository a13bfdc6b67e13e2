#pragma once

#include "prover/levels/normaliser.hpp"
#include "rewriter/loops/loop_nest.hpp"

namespace tiezip::loops {

// Integer variables with their bounds, and the polynomials in them. Throws Stopped when the budget runs out.
class IndexSpace {
 public:
  IndexSpace(TermStore& store, Budget& budget);

  // Its bounds may use the variables added before it. A symbol has one value in all iterations.
  void add(const Range& range, bool is_symbol);
  void clear_loops();
  bool is_symbol(Term factor) const;

  TermStore& store() const { return store_; }
  const Polynomial& expand(Term term) { return normaliser_.expand(term); }
  Term constant(const Integer& value) const { return store_.integer(value, Base::Int); }

  // Whether the bounds show that it is above 0 throughout. False means only that they do not.
  bool is_positive(Term term);
  // With each loop's variable at its lower bound.
  Term at_start(Term term) const;

 private:
  bool is_nonnegative(const Polynomial& polynomial);
  bool never_falls_below_zero(const Polynomial& polynomial, Term variable);

  TermStore& store_;
  Budget& budget_;
  AssumedLaws no_laws_;
  ScalarNormaliser normaliser_;
  std::vector<Range> ranges_;
  std::unordered_map<Term, std::size_t> places_;
  std::size_t symbols_ = 0;
};

inline Integer coefficient_of(const Polynomial::Summand& summand) {
  return summand.coefficient.as<Integer>();
}

}  // namespace tiezip::loops
