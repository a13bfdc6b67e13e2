#pragma once

#include "prover/kernel/proof.hpp"

namespace tiezip::certificate {

// The claims of the theorems, the functions in them, and what their proofs rest on. Unlike source text, it
// leaves no type or level to be inferred.
std::string report_on(TermStore& store, std::span<const Theorem> theorems);

}  // namespace tiezip::certificate
