#pragma once

#include <map>
#include <vector>

#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// Decides equations of atoms within a fixed amount of work: by examples, by normal forms, and then by Z3,
// whose answers are kept in the user's cache.
class ScalarChecker {
 public:
  explicit ScalarChecker(TermStore& store) : store_(store) {}

  // For all values of their variables. False means only that it was not shown.
  bool are_equal(Term a, Term b);
  bool are_equal(const std::vector<Term>& a, const std::vector<Term>& b);

 private:
  bool pass_examples(Term a, Term b);
  // At most `splits` truth values are tried both ways.
  bool prove(Term a, Term b, int splits);
  bool have_one_normal_form(Term a, Term b);
  bool ask_solver(Term a, Term b);

  TermStore& store_;
  std::map<std::pair<Term, Term>, bool> answers_;
  int failed_questions_ = 0;
};

}  // namespace tiezip
