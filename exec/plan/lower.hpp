#pragma once

#include "exec/plan/plan.hpp"
#include "prover/guarantees/verified_factors.hpp"

namespace tiezip {

// The plan for parameters that are all lists of that level. Throws Error if a modulus lacks a root of unity
// that the function uses there.
Plan lower(TermStore& store, const VerifiedFactors& factors, int level);

// At each level from 0 to `last`, a plan with the same rounds but not the same values: see outline_locals().
// Its routes have no tables. Throws Stopped if a constant grows very large with the level.
std::vector<Plan> outlines_by_level(TermStore& store, const VerifiedFactors& factors, int last);

}  // namespace tiezip
