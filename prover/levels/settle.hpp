#pragma once

#include "prover/smt/solver.hpp"

namespace tiezip {

// Like decide(), but normal forms first take what they can, which is often everything. An answer of Invalid
// may rest on part of the formula, so its model is only a candidate.
Answer settle(TermStore& store, ScalarFormula formula, Budget& budget);

}  // namespace tiezip
