#pragma once

#include <optional>

#include "rewriter/base/source.hpp"
#include "rewriter/terms/term.hpp"

namespace tiezip::loops {

// Both bounds are inclusive. Either may be missing.
struct Range {
  Term variable;
  Term low;
  Term high;
};

struct Loop {
  Range range;
  std::optional<std::size_t> outer;
  std::size_t line = 0;
};

// One reference to an array. A scalar has no subscripts.
struct Access {
  std::string array;
  std::vector<Term> subscripts;
  bool writes = false;
  std::size_t loop = 0;  // the innermost around it
  Span span;
};

// Loops, by the places that they touch. All terms are of type int.
struct LoopNests {
  std::vector<Range> symbols;    // the bounds of each use only those before it
  std::vector<Term> conditions;  // all that is known of the symbols, as bools
  std::vector<Term> unknowns;    // variables for what depends on the data, each with a new value at each use
  std::vector<Loop> loops;       // each after those around it
  std::vector<Access> accesses;
};

}  // namespace tiezip::loops
