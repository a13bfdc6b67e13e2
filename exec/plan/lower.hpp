#pragma once

#include "exec/plan/plan.hpp"
#include "prover/verified_factors.hpp"

namespace tiezip {

// The plan for parameters that are all lists of that level. Throws Error if a modulus lacks a root of unity
// that the function uses there.
Plan lower(TermStore& store, const VerifiedFactors& factors, int level);

}  // namespace tiezip
