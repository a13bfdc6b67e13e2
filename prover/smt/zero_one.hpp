#pragma once

#include "prover/smt/solver.hpp"

namespace tiezip {

// The types that <= orders totally, which NaN keeps the floats from being.
inline constexpr Bases kTotalOrders{Base::Bool, kIntegers, Base::Rat};

inline bool is_comparator(Term term) { return term.is(Op::Larger) || term.is(Op::Smaller); }

// The 0-1 principle: a monotone map goes through ge and le and keeps <=, so if some elements break a
// conclusion about their order, then 0s and 1s do. Unknown unless each conclusion, in normal form, is of that
// kind.
Answer decide_by_zero_one(TermStore& store, const ScalarFormula& formula, Budget& budget);

}  // namespace tiezip
