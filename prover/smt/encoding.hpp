#pragma once

#include "prover/smt/formula.hpp"

namespace tiezip::smt {

// How the types with no sort of their own stand in one query.
struct Encoding {
  // Above 0, every `int` of the query fits a signed word of this many bits, and is one.
  unsigned int_width = 0;
  // A `complex` is this many reals: the coefficients of w^0 ... w^(degree-1), where w^degree = -1.
  unsigned degree = 2;
};

// The width that holds each integer among `terms`, which come after their operands, or 0 if there is none.
unsigned int_width_for(std::span<const Term> terms);

// A degree at which each constant of the formula is exact. Above 2 the numbers form a ring that maps onto the
// complex field, so it is given only where the formula never divides by them, compares them or assumes of
// them.
unsigned degree_for(const ScalarFormula& formula);

}  // namespace tiezip::smt
