#pragma once

#include "rewriter/base/budget.hpp"
#include "rewriter/rules/rule.hpp"

// Whether one of Coq's decision procedures will prove an equation of scalars. Each test forgets all that the
// procedure cannot see, and decides what is left, so a yes can be relied on.
namespace tiezip::coq {

struct Equation {
  Term left;
  Term right;
  friend auto operator<=>(const Equation&, const Equation&) = default;
};

inline bool is_native(Term term) { return term.type().is_in({Base::Bool, Base::Int}); }

// `ring`, or `field` where the divisors are numbers or `nonzero` variables.
bool is_polynomial_identity(TermStore& store, Equation goal, std::span<const Term> nonzero, Budget& budget);

// `btauto`, on bools or on each bit of ints.
bool is_tautology(TermStore& store, Equation goal, Budget& budget);

// `congruence`.
bool follows_by_congruence(std::span<const Equation> facts, Equation goal, Budget& budget);

// `lia`. If the goal is of neither bools nor ints, the facts must contradict each other.
bool follows_linearly(TermStore& store, std::span<const Equation> facts, Equation goal, Budget& budget);

}  // namespace tiezip::coq
