#pragma once

#include "prover/refute/draw.hpp"

namespace tiezip {

// A small concrete function to put for a quantified one. Many in the stock are associative, commutative or
// idempotent, or have an identity, in every mixture, so that hypotheses can hold and still say no more than
// they do.
Meaning draw_function(TermStore& store, const Function& function, const Carrier& carrier, Dice& dice);

}  // namespace tiezip
