#pragma once

#include "exec/plan/plan.hpp"
#include "rewriter/base/budget.hpp"
#include "rewriter/terms/abstraction.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// The plan of any function that calls no partial one, with one level for each parameter. Throws Error if a
// modulus lacks a root of unity that is needed whatever the data, and ClaimFailed for a refuted factor. With
// `forks_only_ties`, it makes no split with unlike halves but on the top bit.
Plan lower_general(TermStore& store, const Abstraction& function, std::span<const int> levels, Budget& budget,
                   bool forks_only_ties = false);

}  // namespace tiezip
