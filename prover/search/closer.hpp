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

}  // namespace tiezip::search
