#pragma once

#include "prover/kernel/proof.hpp"
#include "rewriter/base/budget.hpp"

namespace tiezip {

struct CoqFile {
  std::string text;
  // `name : statement` for each fact that Coq has no tactic for, and that the theorems therefore assume.
  std::vector<std::string> premises;
};

// A file for Coq 8.16 that needs only its standard library. Throws Error past the limit on size, or for a
// recursion that Coq cannot follow.
CoqFile to_coq(TermStore& store, std::span<const Theorem> theorems, Budget& budget);

}  // namespace tiezip
