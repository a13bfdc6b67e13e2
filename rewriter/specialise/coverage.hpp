#pragma once

#include "rewriter/syntax/ast.hpp"

namespace tiezip {

// The clauses to try, in order, when the matched lists have some level. The last one cannot fail.
struct LevelCase {
  int level = 0;
  bool is_open = true;  // it holds for every higher level too
  std::vector<const ast::Clause*> clauses;
};

// Disjoint cases by rising level, which cover one level or all from the least up. Throws Error for any other
// gap.
std::vector<LevelCase> cases_of(const ast::Definition& definition);

// [x], [x, y], (p | q) or (p >< q).
bool is_list_pattern(const ast::Expr& pattern);
bool has_list_pattern(const ast::Expr& pattern);

}  // namespace tiezip
