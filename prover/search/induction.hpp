#pragma once

#include "prover/search/closer.hpp"
#include "prover/search/prove.hpp"

namespace tiezip::search {

// Proves a goal by one induction, trying each level and each constructor. `impasses` gets those of every try,
// the likeliest try first. With `deep`, it also tries telling level 1 from those above.
std::optional<Proof> by_induction(Theory& theory, const Goal& goal, const Hints& hints, bool deep,
                                  std::vector<Impasse>& impasses);

// Proves a goal whose facts bound a level, one level at a time.
std::optional<Proof> by_levels(Theory& theory, const Goal& goal);

// Whether a function that the goal reaches takes a list apart more than once in one clause.
bool has_deep_patterns(const Goal& goal);

// The constructors, with that first by which the terms' functions take their lists apart.
std::array<Constructor, 2> likely_constructors(const Goal& goal);

// The two cases of an induction on `level`, once the kernel has made them.
std::optional<Proof> close_base(Theory& theory, const Goal& goal, std::vector<Impasse>* impasses);
std::optional<Proof> close_step(Theory& theory, const Goal& goal, int level, Constructor constructor,
                                std::vector<Impasse>* impasses);

}  // namespace tiezip::search
