#pragma once

#include "prover/levels/normaliser.hpp"
#include "prover/smt/solver.hpp"

// What is particular to networks of ge and le.
namespace tiezip {

inline bool is_comparator(Term term) { return term.is(Op::Larger) || term.is(Op::Smaller); }

// A comparator only exchanges its operands, so C[ge a b] + C[le a b] = C[a] + C[b], and likewise for any
// associative and commutative operator. Takes every such pair out of a normal form.
Term undo_comparators(TermStore& store, ScalarNormaliser& normalise, Term normal, Budget& budget);

// The 0-1 principle: a monotone map goes through ge and le and keeps <=, so if some elements break a
// conclusion about their order, then 0s and 1s do. Unknown unless each conclusion, in normal form, is of that
// kind.
Answer decide_by_zero_one(TermStore& store, const ScalarFormula& formula, Budget& budget);

}  // namespace tiezip
