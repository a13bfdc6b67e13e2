#pragma once

#include "rewriter/base/budget.hpp"
#include "rewriter/terms/statement.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// Z3's own count of its work, so that an answer does not depend on the machine's load.
inline constexpr unsigned kScalarEffort = 300000;

// Whether Z3 shows that `goal` follows from `hypotheses`, for all values of the variables and all opaque
// functions. False means only that it did not. Every variable must be a scalar; calls of defined functions
// are unfolded. An equation means same(), and may be of tuples. Throws Stopped if the budget has run out.
bool is_valid(TermStore& store, const Proposition& goal, std::span<const Proposition> hypotheses,
              Budget& budget, unsigned effort = kScalarEffort);

}  // namespace tiezip
