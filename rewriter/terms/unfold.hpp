#pragma once

#include "rewriter/terms/traversal.hpp"

namespace tiezip {

// The body of the called function with the call's operands put in, or no term if no clause's patterns and
// levels match them as they are written. A lifted call gives the lifted body: `pair p q` becomes a lifted
// Tuple. A lifted call of a function that makes lists of its own inside is not unfolded.
Term unfold(TermStore& store, Term call);

// `scalar` with its variables replaced by `values`, element by element where those are lists. It does not
// look inside a subterm that has a list for an operand.
Term substitute_lifted(TermStore& store, Term scalar, Substitution values);

// The same as a list, as long as `along`. No term if `scalar` makes lists of its variables.
Term lift(TermStore& store, Term scalar, Substitution values, Term along);

// The element at one position of a lifted term or a Fill, given `element_of` for its list operands.
Term unlift(TermStore& store, Term lifted, const std::function<Term(Term)>& element_of);

}  // namespace tiezip
