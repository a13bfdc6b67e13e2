#pragma once

#include "prover/kernel/kernel.hpp"

namespace tiezip {

// A theorem about an abstract type or a quantified function, carried over to the functions that `terms`
// reach: what is proved of `scan op` gives the same of `scan (+)`. The kernel replays its proof at each
// instance, so it needs no rule for this. Instances that the proof does not survive are left out.
std::vector<Theorem> instances_for(TermStore& store, const Theorem& theorem, std::span<const Term> terms,
                                   Budget& budget);

}  // namespace tiezip
