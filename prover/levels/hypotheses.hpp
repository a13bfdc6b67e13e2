#pragma once

#include <optional>

#include "rewriter/base/budget.hpp"
#include "rewriter/terms/statement.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

enum class Consistency {
  Open,
  Met,           // by some values, at a low level
  MetHigherUp,   // only by longer lists than were tried
  Contradictory  // at every level
};

// What Z3 can tell of a statement's hypotheses.
Consistency consistency_of(TermStore& store, const Statement& statement, Budget& budget);

// The lowest height, up to `top`, at which Z3 does not rule the hypotheses out. Below it a check shows
// nothing.
std::optional<int> first_open_height(TermStore& store, const Statement& statement, int top, Budget& budget);

// The statement that the hypotheses never hold.
Statement denial_of_hypotheses(TermStore& store, Statement statement);

}  // namespace tiezip
