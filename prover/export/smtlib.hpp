#pragma once

#include "rewriter/base/budget.hpp"
#include "rewriter/terms/statement.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

inline constexpr int kSmtlibLevel = 3;

// An SMT-LIB script with one question for each statement at each level up to `top_level`, or up to the first
// at which its hypotheses can hold: can they hold and a goal fail? Both sides are unfolded and not
// normalised. Each `(check-sat)` answers `unsat` if the statements are true. It states claims and does not
// judge them. Throws Error if it finds no such level, and Stopped if the budget runs out.
std::string to_smtlib(TermStore& store, std::span<const Statement> statements, Budget& budget,
                      int top_level = kSmtlibLevel);

}  // namespace tiezip
