#pragma once

#include "prover/kernel/proof.hpp"
#include "rewriter/base/budget.hpp"

namespace tiezip {

// JSON that holds the theorems with their proofs, and all the lemmas and definitions that those use.
std::string to_certificate(std::span<const Theorem> theorems);

// Replays a certificate with the kernel. Gives the statements that were checked, the definitions in them and
// what they rest on, all written from the checked terms. Throws Rejected if the certificate is wrong, Error
// if the text is no certificate of this version or passes a limit, and Stopped.
std::string check_certificate(std::string_view text, Budget& budget);

}  // namespace tiezip
