#pragma once

#include "rewriter/terms/abstraction.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

// A term is local in some lists if each of its elements follows from theirs at the same position, and from
// that position: it is made of lifted terms, Fill, Iota, Roots, Twiddles, Len and scalars. Len may be of any
// level.

// Iota, Roots, Twiddles or Len, which read only the level of their operand.
bool is_positional(Term term);

// The adjuster on these lists.
Term apply_adjuster(TermStore& store, const Abstraction& adjuster, std::initializer_list<Term> lists);

// The element of a local term at one position, as a scalar term. `leaf` gives the scalar for each list that
// is neither pointwise nor a Fill, and for each Len. Calls of scalar functions stay calls.
Term element_term(TermStore& store, Term local, const std::function<Term(Term)>& leaf);

// Whether the elements of parameter `index` can change the adjuster's result.
bool reads_parameter(TermStore& store, const Abstraction& adjuster, std::size_t index);

// Whether either half needs the other's elements, when `low` and `high` make the two halves.
bool needs_exchange(TermStore& store, const Abstraction& low, const Abstraction& high);

// Whether the adjuster gives parameter `index` as it is, like id, pi0 and pi1.
bool is_projection(TermStore& store, const Abstraction& adjuster, std::size_t index);

}  // namespace tiezip
