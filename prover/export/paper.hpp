#pragma once

#include "prover/export/markup.hpp"
#include "prover/kernel/proof.hpp"

namespace tiezip {

// The definitions, the lemmas and the theorems, with their proofs as calculations. Throws Error past the
// limit on size.
std::string to_paper(TermStore& store, const std::string& title, std::span<const Theorem> theorems,
                     const Markup& markup);

}  // namespace tiezip
