#pragma once

#include "rewriter/terms/term_store.hpp"

namespace tiezip::recursion {

// The body of a partial function in the recursion at hand; no term for any other function.
using BodyOf = std::function<Term(const Function&)>;

// `body` with its recursive calls unfolded once, where that gains. It does if two of them then make the same
// call, as f (n - 1) and f (n - 2) may both call f (n - 3). It also does if they are calls of different
// functions, whose groups could otherwise never grow. Else `body` as it is.
Term unroll(TermStore& store, Term body, const BodyOf& body_of);

}  // namespace tiezip::recursion
