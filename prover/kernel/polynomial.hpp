#pragma once

#include <map>

#include "rewriter/base/budget.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// The types whose + and * obey the laws of a commutative ring. Wrapping keeps them; rounding does not.
inline constexpr Bases kRings{kIntegers, Base::Rat, Base::Mod, Base::Complex};

// Whether the term is a sum, difference, product, quotient, negation or power in such a type.
bool is_arithmetic(Term term);

// The normal form of arithmetic on scalars and lists: a sum of products of the other terms in it, which must
// be normal and hold no Fill. It is a scalar if no list is left.
//
// x / x is 1 only if x is a root of unity, or a length in a field of characteristic 0. `roots` is the square
// of `twiddles`. A power by a sum of lengths is a product of powers.
Term polynomial_form(TermStore& store, Term term, Budget& budget);

}  // namespace tiezip
