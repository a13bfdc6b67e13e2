#pragma once

#include "prover/levels/normaliser.hpp"

namespace tiezip {

// A comparator only exchanges its operands, so C[ge a b] + C[le a b] = C[a] + C[b], and likewise for any
// associative and commutative operator. Takes every such pair out of a normal form.
Term undo_comparators(TermStore& store, ScalarNormaliser& normalise, Term normal, Budget& budget);

}  // namespace tiezip
