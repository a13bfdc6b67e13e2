#pragma once

#include "rewriter/base/budget.hpp"
#include "rewriter/terms/statement.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

inline constexpr int kSmtlibLevel = 3;

// An SMT-LIB script with one question for each statement at each level up to `top_level`: can the hypotheses
// hold and a goal fail? Both sides are unfolded and not normalised. Each `(check-sat)` answers `unsat` if
// they are true. It states claims and does not judge them. Throws Stopped if the budget runs out.
std::string to_smtlib(TermStore& store, std::span<const Statement> statements, Budget& budget,
                      int top_level = kSmtlibLevel);

}  // namespace tiezip
