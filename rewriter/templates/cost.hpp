#pragma once

#include "rewriter/templates/family.hpp"

namespace tiezip {

// The factors that run on the cube, in their order: down then up; or homogeneous, inv and up; or down,
// permutation and up.
std::vector<Family> phases_of(const Factors& factors);

// What a Benes network takes for any permutation.
inline int routing_rounds(int level) { return level == 0 ? 0 : 2 * level - 1; }

// At each level from 0 to `last`, the rounds that the factors take, with a mixed family's permutation routed.
std::vector<int> rounds_by_level(TermStore& store, const Factors& factors, int last);
// Likewise how many elements t, g, h, k and j compute, over all nodes. A projection computes none.
std::vector<double> work_by_level(TermStore& store, const Factors& factors, int last);

}  // namespace tiezip
