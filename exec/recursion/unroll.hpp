#pragma once

#include "rewriter/terms/term_store.hpp"

namespace tiezip::recursion {

// `body`, which is that of the partial `function`, with its calls of itself unfolded once, if two of them
// then make the same call: f (n - 1) and f (n - 2) may both call f (n - 3). That call is then made once, at
// every other level of the recursion. Otherwise `body` as it is.
Term unroll_to_share(TermStore& store, const Function& function, Term body);

}  // namespace tiezip::recursion
