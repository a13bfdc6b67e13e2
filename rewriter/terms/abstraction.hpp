#pragma once

#include <vector>

#include "rewriter/terms/term.hpp"

namespace tiezip {

// A function with no name: a term over some variables.
struct Abstraction {
  std::vector<Term> parameters;
  Term body;
};

}  // namespace tiezip
