#pragma once

#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// A formula computes both branches of an `if`, and an exact power or shift in the one not taken could pass
// the limit on integers. This makes its exponent 0 there. The terms hold operators on atoms only.
void guard_powers(TermStore& store, std::span<Term> terms);

}  // namespace tiezip
