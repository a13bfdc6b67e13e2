#pragma once

#include "prover/search/theory.hpp"

// Keeps the facts of a goal in the form in which the search can use them.
namespace tiezip::search {

// Hides an unconditional fact behind its normal form, if that differs.
void restate(Theory& theory, Chain& chain, const Rule& fact);

// Restates each unconditional fact from `first` on in normal form, under its own name, and takes it apart.
// The chain is closed if one is absurd.
void tidy_facts(Theory& theory, Chain& chain, std::size_t first = 0);

// Whether the fact has been taken apart, or says nothing that the algebra does not know.
bool is_spent(Theory& theory, const Goal& goal, const Rule& fact);

}  // namespace tiezip::search
