#pragma once

#include "rewriter/templates/analysis.hpp"
#include "rewriter/terms/statement.hpp"

namespace tiezip {

// The claims that are made of each HDF and CDF. `function` gives the left side, from the user's own clauses;
// its one list parameter is what the factors are applied to.

// Theorems 6 and 9: f = up . down.
Statement decomposition_claim(TermStore& store, const Abstraction& function, const Factors& factors);

// Theorem 10: inv . down = homogeneous. The factors must be those of a CDF.
Statement cross_homogeneous_claim(TermStore& store, const Abstraction& function, const Factors& factors);

// Theorems 11 and 12. Gives the reason if the factors may take more rounds than the bound, at any level.
std::optional<std::string> fault_in_rounds(TermStore& store, const Factors& factors);

}  // namespace tiezip
