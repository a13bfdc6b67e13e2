#pragma once

#include "rewriter/templates/family.hpp"

namespace tiezip {

// The factors that run on the cube, in their order: down then up, or homogeneous, inv and up.
std::vector<Family> phases_of(const Factors& factors);

// At each level from 0 to `last`, the rounds that the factors take.
std::vector<int> rounds_by_level(TermStore& store, const Factors& factors, int last);
// Likewise how many elements t, g, h, k and j compute, over all nodes. A projection computes none.
std::vector<double> work_by_level(TermStore& store, const Factors& factors, int last);

}  // namespace tiezip
