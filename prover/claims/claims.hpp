#pragma once

#include "prover/claims/theorem_prover.hpp"
#include "prover/verdict.hpp"
#include "rewriter/templates/family.hpp"

// From a claim to its verdict. No check throws when time or memory runs out: the finding says so.
namespace tiezip {

struct CheckLimits {
  int max_level = 6;
  double seconds = 10;  // for each claim
  const std::atomic<bool>* cancelled = nullptr;

  Budget budget(double share = 1) const {
    return {std::chrono::duration<double>(seconds * share), cancelled};
  }
};

// Whether Z3 shows that the hypotheses hold at no level, and the finding that says so. Throws Stopped.
bool is_vacuous(TermStore& store, const Statement& statement, Budget& budget);
Finding vacuity(const Statement& statement);

// Throws Error if a side has no value, as when a modulus lacks a root of unity.
Finding check_example(const Spec& spec, const ast::Claim& example, const CheckLimits& limits);

// The first part of a theorem's check: a quick test, and then the proof. It takes at most half the time. If
// the verdict is Unknown, finish_theorem() goes on.
Finding start_theorem(TheoremProver& prover, const ast::Claim& theorem, const CheckLimits& limits);

// The rest: a longer search for a counterexample, and then each level in turn. It uses a store of its own, so
// any thread may call it.
Finding finish_theorem(const Spec& spec, const ast::Claim& theorem, const Finding& started,
                       const CheckLimits& limits);

// A claim of generated_claims.hpp, which is checked level by level even when it is proved.
Finding check_generated(TermStore& store, const Statement& claim, const CheckLimits& limits);

// The bound on the rounds of factors, which is only as good as the findings on the factors themselves.
Finding check_rounds(TermStore& store, const Factors& factors, std::span<const Finding> of_factors);

}  // namespace tiezip
