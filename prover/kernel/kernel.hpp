#pragma once

#include "prover/kernel/proof.hpp"
#include "rewriter/base/budget.hpp"
#include "rewriter/rules/rule_book.hpp"
#include "rewriter/terms/statement.hpp"

namespace tiezip {

struct ScalarProblem;

// An inference does not apply, or a definition cannot be admitted. what() says why.
class Rejected : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The checker of proofs, and the only maker of theorems. Its functions throw Rejected, and Stopped when the
// budget runs out.
class ProofKernel {
 public:
  ProofKernel(TermStore& store, Budget& budget) : store_(store), budget_(budget), book_(store) {}
  TermStore& store() const { return store_; }
  RuleBook& book() { return book_; }

  // A closed claim as a goal: its variables are fixed, and its premises are the facts.
  Goal goal_of(const Rule& claim);

  // The goals that one inference leaves. Front ends and searches work with this; it makes no theorem.
  std::vector<Goal> refine(const Goal& goal, const Inference& inference);

  // Admits every function in the claims and the proofs, and checks the proofs.
  Theorem certify(std::string name, std::vector<Rule> claims, std::vector<Proof> proofs);

 private:
  class Checker;

  void admit_all(std::span<const Term> terms);
  bool is_valid(const ScalarProblem& problem);

  TermStore& store_;
  Budget& budget_;
  RuleBook book_;
  std::unordered_set<const Function*> admitted_;
  std::map<std::vector<std::vector<Term>>, bool> answers_;  // Z3's
};

// A claim for each goal of the statement, named as it is, or with .1, .2 and so on if there are several. The
// hypotheses are their premises, named H1, H2 and so on.
std::vector<Rule> claims_of(TermStore& store, const Statement& statement);

}  // namespace tiezip
