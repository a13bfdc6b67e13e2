#pragma once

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

// The statement that the hypotheses never hold.
Statement denial_of_hypotheses(TermStore& store, Statement statement);

}  // namespace tiezip
