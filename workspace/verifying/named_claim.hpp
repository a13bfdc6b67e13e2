#pragma once

#include "prover/claims/claims.hpp"

namespace tiezip {

// What a name on the command line claims: a theorem, or the claims that are generated for a family.
class NamedClaim {
 public:
  struct Part {
    Finding finding;                 // what `verify` finds
    std::optional<Theorem> theorem;  // if that is Proved
  };

  // It has no statements if `name` is neither. The spec must outlive it.
  NamedClaim(const Spec& spec, const std::string& name);

  TermStore& store() { return prover_.store(); }
  // Null for generated claims.
  const ast::Claim* theorem() const { return theorem_; }
  const std::vector<Statement>& statements() const { return statements_; }

  // These take one of statements(). The first only looks for a proof, and throws Stopped.
  Attempt attempt(const Statement& statement, Budget& budget);
  Part verify(const Statement& statement, const CheckLimits& limits);

 private:
  const Spec& spec_;
  TheoremProver prover_;
  Specialiser specialiser_;
  const ast::Claim* theorem_ = nullptr;
  std::vector<Statement> statements_;
};

}  // namespace tiezip
