#pragma once

#include "prover/smt/formula.hpp"

namespace tiezip {

// Anything but Valid proves nothing.
struct Answer {
  enum class Outcome { Unknown, Valid, Invalid };
  Outcome outcome = Outcome::Unknown;
  // Of an invalid formula: whether each operator had its own meaning, so that the formula is truly false.
  bool is_exact = false;
  // And the value of each free variable, and of each opaque call with its operands, where the model has one.
  Assignment model;

  bool is_valid() const { return outcome == Outcome::Valid; }
};

// Asks Z3 whether `formula` holds for all values of its free variables and opaque functions. `effort` limits
// Z3's own count of its work; 0 leaves only the budget's deadline. Throws Stopped once that has passed.
Answer decide(const ScalarFormula& formula, Budget& budget, unsigned effort);

// Whether all the integers in it are built from truth values and machine integers, so that decide() takes
// them as words. That works best on terms as they are written.
bool is_over_bits(const ScalarFormula& formula);

// SMT-LIB commands, up to `check-sat`, that assert the formula's negation.
std::string negation_in_smtlib(const ScalarFormula& formula, Budget& budget);

std::string solver_version();

}  // namespace tiezip
