#pragma once

#include "rewriter/terms/function.hpp"

namespace tiezip {

// For all `bound`, if the premises hold then left = right. Without `right`, `left` is a bool, or a [bool]
// that is true throughout. `associative op` and its kin are spelt out as such equations. A bound variable is
// a scalar, except in a hypothesis that equates two list functions, where it is a list with a level variable
// of its own.
struct Proposition {
  std::vector<Term> bound;
  std::vector<Proposition> premises;
  Term left;
  Term right;
  std::string text;  // as the user wrote it
};

// A claim: for all variables, at all values of their level variables, and for all opaque functions, the
// hypotheses imply every goal. Goals have no bound variables: theirs are among `variables`.
struct Statement {
  std::string name;
  std::vector<Term> variables;  // with `input`, `input2`, ... for an equation of functions
  std::vector<const Function*> functions;
  std::vector<Proposition> hypotheses;
  std::vector<Proposition> goals;
  Type element;  // the element type that a verdict names
};

}  // namespace tiezip
