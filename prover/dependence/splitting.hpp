#pragma once

#include "prover/dependence/index_space.hpp"

namespace tiezip::loops {

// Each test below is about the equation `left` = 0, over the integers of the space.

// The equation divided by the common factor of its coefficients. Empty if that does not divide its constant,
// so that there is no solution.
std::optional<Term> reduce_by_gcd(IndexSpace& space, Term left);

// Banerjee's test: whether the bounds keep it from 0.
bool is_out_of_bounds(IndexSpace& space, Term left);

// Two equations with fewer variables and the same solutions, if it has the form N * f + g with |g| < N. N is
// a coefficient, with any symbols in it, or a common factor of the larger coefficients.
std::optional<std::array<Term, 2>> split_equation(IndexSpace& space, Term left);

}  // namespace tiezip::loops
