#pragma once

#include "prover/kernel/proof.hpp"
#include "prover/search/matching.hpp"
#include "rewriter/rules/normaliser.hpp"

namespace tiezip::search {

// A place at which the two sides of an equation still differ.
struct Residue {
  Position position;
  Equation equation;
};

// Steps on both sides of an equation, and what they leave.
struct Reduction {
  inference::Calculate calculation;
  std::vector<Residue> residues;
};

// Adds the steps of `inner`, which were made for the equation at `position`.
void append_at(inference::Calculate& calculation, const Position& position,
               const inference::Calculate& inner);

// The rewriter with algebra and some facts. It throws Stopped when the budget runs out, as it does if they
// loop.
class Simplifier {
 public:
  using Rules = std::vector<const Oriented*>;

  // `laws` are for the algebra. `rules` are applied wherever they match, the earlier first.
  Simplifier(RuleBook& book, std::span<const Rule> laws, Rules rules, Budget& budget);

  Algebra& algebra() { return algebra_; }
  Matcher& matcher() { return matcher_; }

  Term normal(Term term, std::vector<Step>* steps = nullptr) { return normaliser_.normal(term, steps); }
  Term split(Term list, Constructor constructor, std::vector<Step>* steps) {
    return normaliser_.split(list, constructor, steps);
  }

  // Normalises both sides, and takes apart the lists, tuples and conjunctions that they then are.
  Reduction reduce(Equation equation);

  // Best-first search for a calculation that joins the two sides, by `moves` between normal forms. Adds what
  // it met on the way to `seen`.
  std::optional<inference::Calculate> join(Equation equation, const Rules& moves, int expansions,
                                           std::vector<Equation>& seen);

 private:
  std::vector<Step> extend(Term term);
  void align(Equation equation, const Position& position, Reduction& reduction);
  bool open_up(Equation& equation, inference::Calculate& steps);
  std::vector<Reduction> successors(Equation equation, const Rules& moves);
  std::size_t distance(std::span<const Residue> residues);

  TermStore& store_;
  Budget& budget_;
  Rules rules_;
  Algebra algebra_;
  Matcher matcher_;
  Normaliser normaliser_;
};

}  // namespace tiezip::search
