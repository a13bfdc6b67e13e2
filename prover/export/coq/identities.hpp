#pragma once

#include "prover/export/coq/tactics.hpp"

namespace tiezip::coq {

// A fact, and the term that proves it in Coq.
struct KnownFact {
  Rule rule;
  std::string proof;
};

// The facts about scalars that a proof leaves to algebra or to Z3. Each becomes a lemma, or a premise if Coq
// has no tactic for it. The functions give a tactic that proves left = right from it.
class Identities {
 public:
  Identities(TermStore& store, Printer& printer, Budget& budget)
      : store_(store), printer_(printer), budget_(budget) {}

  // As inference::Solver does.
  std::string by_solver(Term left, Term right, std::span<const KnownFact> facts);
  // For one rearrangement at the top of `left`. `laws` are those of the function there.
  std::string by_algebra(Term left, Term right, std::span<const KnownFact> laws);
  // For an equation that holds at all values of its variables: as a premise.
  std::string by_premise(Term left, Term right);

  // The lemmas and hypotheses.
  const std::string& text() const { return text_; }
  // The name and the statement of each premise.
  const std::vector<std::pair<std::string, std::string>>& premises() const { return premises_; }

 private:
  struct Problem;
  struct Instance;

  Problem view(Term left, Term right, std::span<const KnownFact> facts, bool uses_order);
  Instance generalise(const Problem& problem, const std::function<bool(Term)>& keeps);
  // Empty if Coq has no tactic for it.
  std::string lemma_for(const Identity& identity, std::optional<std::string> tactic = {});
  std::string premise_for(const Identity& identity);
  // A proof of the equation, from the premise that it holds at all values of its variables.
  std::string assumed(Term left, Term right);
  std::string by_given_bound(const Problem& problem, Term bound);
  std::string apply(const Problem& problem, const Instance& instance, const std::string& name);
  std::string in_full(const Problem& problem);

  TermStore& store_;
  Printer& printer_;
  Budget& budget_;
  std::map<std::string, std::string> names_;  // by statement
  std::size_t lemmas_ = 0;
  std::string text_;
  std::vector<std::pair<std::string, std::string>> premises_;
};

// The arguments that make a rule's statement into that of left = right, each after a blank.
std::string arguments_for(Printer& printer, const Rule& rule, Term left, Term right);

// A tactic that turns the goal, an equation of lists, into that of their elements at one position.
std::string pointwise(Printer& printer);

}  // namespace tiezip::coq
