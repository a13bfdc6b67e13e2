#pragma once

#include "rewriter/templates/analysis.hpp"
#include "rewriter/terms/statement.hpp"

namespace tiezip {

// What is claimed of the factors of a family: `decomposition`, f = up . down (Theorems 6 and 9) or, if it is
// mixed, f = up . permutation . down; and for a CDF `cross_homogeneous`, inv . down = homogeneous (Theorem
// 10). `function` gives f, from the user's own clauses; its one list parameter is what the factors are
// applied to.
std::vector<Statement> claims_of_factors(TermStore& store, const Abstraction& function,
                                         const Factors& factors);

// Theorems 11 and 12. Gives the reason if the factors may take more rounds than the bound, at any level.
std::optional<std::string> fault_in_rounds(TermStore& store, const Factors& factors);

}  // namespace tiezip
