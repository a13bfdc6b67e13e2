#pragma once

#include "rewriter/terms/term.hpp"

namespace tiezip {

// The constructors and primitives on the values of lists.

int level_of(const Value& list);
Value join_lists(Constructor constructor, const Value& left, const Value& right);
Value half_of_list(Constructor constructor, std::size_t side, const Value& list);
Value invert_list(const Value& list);
// Iota, Roots or Twiddles, of that level.
Value positions(Kind kind, int level, Type atom);

}  // namespace tiezip
