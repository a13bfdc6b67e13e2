#pragma once

#include <map>

#include "prover/smt/formula.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {

// What is known of a binary operator.
struct OperatorLaws {
  bool is_associative = false;
  bool is_commutative = false;
  bool is_idempotent = false;
  bool cancels = false;  // x op x is the identity
  Term left_identity;
  Term right_identity;
};

// For all `bound`, from = to.
struct AssumedRule {
  std::vector<Term> bound;
  Term from;
  Term to;

  // No term unless `term` is an instance of `from`.
  Term rewrite(TermStore& store, Term term) const;
};

// The hypotheses that a normal form can use, recognised by their shapes.
struct AssumedLaws {
  std::map<const Function*, OperatorLaws> operators;
  std::vector<AssumedRule> rules;
};

AssumedLaws recognise_laws(TermStore& store, std::span<const ScalarFormula> hypotheses);

// The tuple of all the fields of one term is that term; any other term is itself.
Term whole_of(Term term);

}  // namespace tiezip
