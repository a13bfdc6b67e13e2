#pragma once

#include "prover/export/coq/identities.hpp"
#include "prover/kernel/kernel.hpp"

namespace tiezip::coq {

// Writes the kernel's proofs as tactics. Coq's context always holds just the levels, variables and facts of
// the kernel's goal, so each inference is the same few tactics.
class Script {
 public:
  Script(TermStore& store, Printer& printer, Identities& identities, Budget& budget)
      : store_(store), printer_(printer), identities_(identities), budget_(budget), kernel_(store, budget) {}

  // The name of each claim in Coq. Lemmas take the names that are left.
  const std::vector<std::string>& names_of(const Theorem& theorem);
  // Adds it, after the lemmas that it cites.
  void add(const Theorem& theorem, const char* keyword);
  const std::string& text() const { return text_; }

 private:
  struct State {
    Goal goal;
    std::set<int> levels;
    std::vector<std::string> facts;  // the name of each of the goal's
  };

  void line(const std::string& tactic);
  void in_braces(const std::function<void()>& write);
  std::string add_fact(State& state, const Rule& fact);
  void introduce(State& state, const Rule& rule);
  State enter(const State& outer, const Rule& rule);
  void focus(const char* side, Term whole, const Position& position, Term to);
  void write(const State& state, const Proof& proof);

  void write(State state, const inference::Calculate& calculation, const Proof& proof,
             std::span<const Goal> goals);
  void write(State state, const inference::Congruence& congruence, const Proof& proof,
             std::span<const Goal> goals);
  void write(const State& state, const inference::Solver& solver, const Proof& proof,
             std::span<const Goal> goals);
  void write(State state, const inference::Induction& induction, const Proof& proof,
             std::span<const Goal> goals);
  void write(State state, const inference::Split& split, const Proof& proof, std::span<const Goal> goals);
  void write(State state, const inference::Cases& cases, const Proof& proof, std::span<const Goal> goals);
  void write(State state, const inference::Have& have, const Proof& proof, std::span<const Goal> goals);
  void write(State state, const inference::Use& use, const Proof& proof, std::span<const Goal> goals);
  void write(State state, const inference::Cite& cite, const Proof& proof, std::span<const Goal> goals);
  void write(State state, const inference::Decompose& decompose, const Proof& proof,
             std::span<const Goal> goals);
  std::string part_of(const KnownFact& whole, const Rule& part, std::size_t index);

  TermStore& store_;
  Printer& printer_;
  Identities& identities_;
  Budget& budget_;
  ProofKernel kernel_;
  std::map<const void*, std::vector<std::string>> names_;
  std::set<const void*> added_;
  std::string text_;
  std::string proof_;  // the one being written
  int depth_ = 0;
};

}  // namespace tiezip::coq
