#pragma once

#include "rewriter/base/budget.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// Throws Rejected unless the clauses of these functions define them: exactly one applies at all levels, and
// every chain of calls among them ends. A function that they call and that is not among them must be admitted
// already.
void admit(TermStore& store, std::span<const Function* const> functions, Budget& budget);

}  // namespace tiezip
