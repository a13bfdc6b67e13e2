#pragma once

#include "rewriter/base/budget.hpp"
#include "rewriter/terms/statement.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

enum class TestOutcome {
  Passed,   // the hypotheses held in some test, and the goals in each such test
  Failed,   // the statement is false
  Untested  // no values were found for which the hypotheses hold
};

// Tries a statement on a few seeded values at each level up to `top_level`, with its opaque functions drawn
// from a stock. `statement.variables` and `statement.functions` must be complete. It does a small fixed
// amount of work, and throws Stopped only if the time runs out.
TestOutcome quick_test(TermStore& store, const Statement& statement, Budget& budget, int top_level = 4);

}  // namespace tiezip
