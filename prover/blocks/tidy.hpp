#pragma once

#include "prover/kernel/proof.hpp"

// Terms that differ only in what the page does not show.
namespace tiezip {

// `term` with its constants computed, the fields of tuples and the halves of joins taken, each alias
// unfolded, and a blank for each list of which only the length matters. Adds the steps that do so to `steps`,
// unless that is null.
Term tidy(TermStore& store, Term term, std::vector<Step>* steps = nullptr);

// A blank has no source form, so this puts in a list of its level that is made of `variables`.
Term without_blanks(TermStore& store, Term term, std::span<const Term> variables);

// As the page has it: without blanks, and with aliases.
Term writable(TermStore& store, Term term, std::span<const Term> variables);
Rule writable(TermStore& store, Rule rule, std::span<const Term> variables);
Goal writable(TermStore& store, Goal goal);

}  // namespace tiezip
