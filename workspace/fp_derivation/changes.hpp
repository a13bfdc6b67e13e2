#pragma once

#include "rewriter/fp_algebra/function_terms.hpp"
#include "workspace/derivation/state.hpp"

namespace tiezip::fp {

// The text of `after`, with the stages marked in which it differs from `before`. Both are flat.
derivation::MarkedText marked(const FunctionTerms& terms, Term before, Term after, std::size_t limit);

}  // namespace tiezip::fp
