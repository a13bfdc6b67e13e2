#pragma once

#include "rewriter/base/error.hpp"
#include "rewriter/syntax/ast.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// The levels of a term's operands must suit it; or, with `other`, the two terms must have the same levels.
struct Demand {
  Term term;
  Term other;
  Span span;
};

// A clause whose levels are not solved yet.
struct DraftCase {
  int level = 0;  // of the matched lists
  bool is_open = true;
  Clause clause;
  std::vector<Demand> demands;  // operands first
};

struct Draft {
  Function* function = nullptr;
  Span span;
  std::vector<DraftCase> cases;
  // These two count the lists among the parameters, and then those in the result.
  std::vector<std::size_t> matched;
  std::vector<std::optional<ast::LevelExpr>> declared;
};

// Solves the levels of the drafts, which call only each other and finished functions. Checks that their
// recursion descends, and gives each function its signature and clauses. Throws Error.
void finish(TermStore& store, std::span<const Draft* const> drafts);

Error lacks_levels(const Draft& draft);

// Adds to `levels` what `written` says of each list in `type`. Returns whether the two have one shape.
bool collect_declared(const ast::TypeExpr* written, Type type,
                      std::vector<std::optional<ast::LevelExpr>>& levels);

}  // namespace tiezip
