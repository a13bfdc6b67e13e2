#pragma once

#include <set>

#include "rewriter/base/budget.hpp"
#include "rewriter/rules/rule.hpp"

namespace tiezip {

// What is known of a binary scalar operator.
struct Laws {
  bool is_associative = false;
  bool is_commutative = false;
  bool is_idempotent = false;
  Term left_identity;
  Term right_identity;
};

// Pointwise normal forms. Two terms with one normal form are equal, given the facts.
//
// - Arithmetic becomes a polynomial: see polynomial.hpp.
// - Nests of && || ge le xor band bor, and of a function that the facts call associative, become words,
// sorted and
//   thinned as far as their laws allow. Floats have no such laws.
// - Constants are computed, > and >= are turned round, and a tuple of a term's fields is that term.
// - Fill moves out of scalar operators, `first` and `last` move into them, and so does a field into `if`.
// - A list of which only the length matters becomes a blank.
class Algebra {
 public:
  Algebra(TermStore& store, std::span<const Rule> facts, Budget& budget);

  Term normal(Term term);
  // The same for a term whose operands are normal, so only its top is rearranged.
  Term rearranged(Term term);

  // Of the operator at the head of `term`. + and * are associative and commutative in a ring.
  Laws laws_of(Term term) const;
  // The laws that the normal forms so far took for granted, in words.
  const std::set<std::string>& laws_used() const { return laws_used_; }

 private:
  void learn(const Rule& fact, Term left, Term right);
  Term without_fills(Term term);
  Term end_of(Term term);
  Term word_form(Term term, const Laws& laws);
  Term operator_form(Term term);

  TermStore& store_;
  Budget& budget_;
  std::unordered_map<const Function*, Laws> laws_;
  std::unordered_map<Term, Term> normal_forms_;
  std::set<std::string> laws_used_;
};

// The operands of a nest of the operator at the head of `term`, left to right.
std::vector<Term> word_of(Term term, Budget& budget);

}  // namespace tiezip
