#pragma once

#include "prover/kernel/proof.hpp"
#include "rewriter/terms/statement.hpp"

namespace tiezip {

// A formula over scalars alone.
struct ScalarProblem {
  Proposition goal;
  std::vector<Proposition> hypotheses;
  // Each variable that was made, with the scalar term that it stands for, or the list of which it is an
  // element.
  std::vector<std::pair<Term, Term>> unknowns;
};

// Whether a fact can be put to the solver: it is unconditional, and it lifts if it is quantified.
bool has_scalar_view(const Rule& fact);

// A problem whose validity implies that the facts imply left = right. For each level one position is fixed,
// of which nothing is known, and a list stands for its element there; a fact about lists is also taken at
// their first and last elements. Every scalar that looks into a list is an unknown. Lengths and positions
// keep their bounds. Throws Rejected for a tuple of lists, or a fact that has no scalar view.
ScalarProblem scalar_view(TermStore& store, Term left, Term right, std::span<const Rule> facts);

}  // namespace tiezip
