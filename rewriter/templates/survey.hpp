#pragma once

#include "rewriter/templates/opener.hpp"

namespace tiezip {

// Thrown inside the analysis at the subterm that keeps a function out of the templates.
struct Outside {
  Term subterm;
  std::string reason;
};

// The subterms whose elements or values count for these terms, operands first. Like subterms(), but without
// the lists that only lend their length.
std::vector<Term> sources_of(std::span<const Term> terms, const std::function<bool(Term)>& enter);

// Inv, or a call that is left after opening.
bool is_callee(Term term);
// The one list among a callee's operands. Throws Outside unless a template could make that call.
Term list_operand(Term callee);

// The callees on whose elements these opened terms depend, each after those in its argument. Throws Outside
// if the terms are not local in them and in variables.
std::vector<Term> callees_of(std::span<const Term> terms);

// The list variables on whose elements a term depends, other than through a callee.
std::vector<Term> lists_read_by(Term term);

// `local` with `replacements` made, and with each positional term read off one of the replacing lists, or
// else off `anchor`. Other lists then stand in it only where their elements count.
Term reanchor(TermStore& store, Term local, const Substitution& replacements, Term anchor);

}  // namespace tiezip
