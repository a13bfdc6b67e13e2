#pragma once

#include <unordered_map>

#include "rewriter/terms/term_store.hpp"

namespace tiezip {

using Substitution = std::unordered_map<Term, Term>;
// Gives a term's replacement, or no term to leave it to the traversal.
using Replacer = std::function<Term(Term)>;

// Rebuilds a term, visiting each shared subterm once. `before` may replace a subterm outright; `after` sees
// it with its operands rebuilt. Either may be empty.
Term transform(TermStore& store, Term term, const Replacer& before, const Replacer& after = {});

// Replaces variables, or any other subterms, all at once.
Term substitute(TermStore& store, Term term, const Substitution& substitution);

// The distinct subterms, operands before their parents, left to right. Does not look inside those for which
// `enter` is false.
std::vector<Term> subterms(std::span<const Term> roots, const std::function<bool(Term)>& enter = {});
inline std::vector<Term> subterms(Term root, const std::function<bool(Term)>& enter = {}) {
  return subterms({&root, 1}, enter);
}

// In the order in which they first occur.
std::vector<Term> variables_of(Term term);

// The functions that the terms call, directly or not, each before those it was first seen to call.
std::vector<const Function*> functions_of(std::span<const Term> roots);
// The same, with those that only the equations of partial functions call.
std::vector<const Function*> functions_run_by(std::span<const Term> roots);
// The first partial function that the terms call, directly or not; null if there is none.
const Function* first_partial_in(std::span<const Term> roots);

}  // namespace tiezip
