#pragma once

#include "rewriter/rules/step.hpp"

namespace tiezip {

// What normalisation does with a rule.
enum class Role {
  Simplify,  // applies it forwards wherever it matches
  Expand,    // applies it only when a pattern needs the constructor that it gives
  Other
};

struct BuiltInRule {
  Rule rule;
  Reason reason = Reason::Axiom;
  Role role = Role::Simplify;
};

// The axioms whose left side has the head and the element types of `term`.
std::vector<BuiltInRule> axioms_for(TermStore& store, Term term);

// The value of an operator on constants, of `if` on a constant condition, of a field of a tuple, or of iota,
// roots or twiddles at a small known level. No term for anything else.
Term compute(TermStore& store, Term term);

}  // namespace tiezip
