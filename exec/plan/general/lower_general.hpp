#pragma once

#include "exec/plan/plan.hpp"
#include "rewriter/base/budget.hpp"
#include "rewriter/terms/abstraction.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// For the native engine.
struct GeneralOptions {
  bool forks_only_ties = false;  // no split has unlike halves, but on the top bit
  // Constant lists stay arguments, and a recursion gives all that it needs of itself. A law of a scan needs
  // its whole state, and the same operator at each level.
  bool keeps_states = false;
};

// The plan of any function that calls no partial one, with one level for each parameter. Throws Error if a
// modulus lacks a root of unity that is needed whatever the data, and ClaimFailed for a refuted factor.
Plan lower_general(TermStore& store, const Abstraction& function, std::span<const int> levels, Budget& budget,
                   GeneralOptions options = {});

}  // namespace tiezip
