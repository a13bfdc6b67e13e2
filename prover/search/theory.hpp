#pragma once

#include <deque>

#include "prover/search/chain.hpp"
#include "prover/search/sampler.hpp"
#include "prover/search/simplifier.hpp"
#include "rewriter/base/error.hpp"

namespace tiezip::search {

// Facts, sorted by how the search uses them.
struct RuleSet {
  std::deque<Oriented> storage;
  Simplifier::Rules simplifying;  // applied wherever they match
  Simplifier::Rules moves;        // tried in the search for a calculation
  std::vector<Rule> general;      // the quantified and conditional ones whose instances may help the solver

  void add_lemma(const Rule& lemma);
  // Null if it cannot be used in that direction.
  const Oriented* add_move(const Rule& fact, Direction direction);
};

// Whether applying the rule for as long as it matches is likely to end.
bool is_terminating(const Oriented& oriented);

// What one search knows: the laws of its goal, and the lemmas that it has so far. The lemmas are closed, so
// the goals on which it works need not carry them.
class Theory {
 public:
  Theory(ProofKernel& kernel, const Goal& root, Budget& budget);

  ProofKernel& kernel;
  TermStore& store;
  Budget& budget;
  std::vector<Rule> laws;    // the facts about all scalars, such as associativity
  std::set<Term> constants;  // the variables that they are about, such as an identity
  Sampler sampler;
  // Whether Z3 is also asked about goals with no arithmetic in them. Rewriting gives plainer proofs, so it
  // has the first turn.
  bool asks_freely = false;

  const RuleSet& lemmas() const { return lemmas_; }
  std::size_t lemma_count() const { return lemma_count_; }
  void add_lemma(const Rule& lemma);

  // With the lemmas alone. It must be used within bounded().
  Simplifier& simplifier();
  Simplifier simplifier_with(const Simplifier::Rules& first);

  // Runs a piece of rewriting that may loop or grow too large. False if it did.
  bool bounded(const std::function<void()>& work);
  // The term itself if that does not end.
  Term normal(Term term);

  Algebra& algebra() { return algebra_; }

 private:
  RuleSet lemmas_;
  std::size_t lemma_count_ = 0;
  Budget rewriting_;
  Algebra algebra_;
  std::optional<Simplifier> simplifier_;
};

}  // namespace tiezip::search
