#pragma once

#include "prover/export/coq/identities.hpp"
#include "prover/kernel/algebra.hpp"
#include "rewriter/rules/step.hpp"

namespace tiezip::coq {

// `from`, at `position`, becomes `to`, and `tactic` proves from = to.
struct Rewrite {
  Position position;
  Term from;
  Term to;
  std::string tactic;
};

// Proves the steps of one calculation. A step of algebra becomes several, each at the top of one subterm.
class StepProver {
 public:
  StepProver(TermStore& store, Printer& printer, Identities& identities, std::span<const Rule> facts,
             std::span<const std::string> proofs, Budget& budget)
      : store_(store),
        printer_(printer),
        identities_(identities),
        facts_(facts),
        proofs_(proofs),
        budget_(budget),
        algebra_(store, facts, budget) {}

  std::vector<Rewrite> prove(const Step& step);

 private:
  std::string by_axiom(const std::string& name, Term left, Term right);
  std::string by_definition(Term left, Term right);
  std::string by_fact(const std::string& name, Term left, Term right);
  std::string by_arithmetic(Term left, Term right);
  std::string by_evaluation(Term left, Term right);
  std::string by_rearranging(Term left, Term right);

  void equate(Term left, Term right, const Position& position, std::vector<Rewrite>& rewrites);
  Term normalise(Term term, const Position& position, std::vector<Rewrite>& rewrites);
  Term normalise_operands(Term term, const Position& position, std::vector<Rewrite>& rewrites);
  Term end_of(Kind kind, Term list);

  TermStore& store_;
  Printer& printer_;
  Identities& identities_;
  std::span<const Rule> facts_;
  std::span<const std::string> proofs_;
  Budget& budget_;
  Algebra algebra_;
};

}  // namespace tiezip::coq
