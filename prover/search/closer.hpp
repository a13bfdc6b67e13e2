#pragma once

#include "prover/search/theory.hpp"

namespace tiezip::search {

// A goal that could not be closed, with other forms of it that the search met.
struct Impasse {
  Goal goal;
  std::vector<Equation> variants;
};

// Proves a goal without induction: by rewriting, cases, instances of its facts and the solver. With
// `impasses` it goes on after a part fails, and adds each such part.
std::optional<Proof> close(Theory& theory, const Goal& goal, std::vector<Impasse>* impasses = nullptr);

// A variable that is known to be no singleton and that a stuck call needs in halves.
std::optional<std::pair<Term, Constructor>> wanted_split(const Goal& goal);

// Hides an unconditional fact behind its normal form, if that differs.
void restate(Theory& theory, Chain& chain, const Rule& fact);

// Restates each unconditional fact from `first` on in normal form, under its own name, and takes it apart.
// The chain is closed if one is absurd.
void tidy_facts(Theory& theory, Chain& chain, std::size_t first = 0);

// Whether the fact has been taken apart, or says nothing that the algebra does not know.
bool is_spent(Theory& theory, const Goal& goal, const Rule& fact);

}  // namespace tiezip::search
