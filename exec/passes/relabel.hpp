#pragma once

#include "exec/plan/plan.hpp"

namespace tiezip {

// Fuses permutations, drops those that do nothing, and carries permutations of bits through the steps and
// stages after them as a relabelling of dimensions. Gives the plan as it is unless that saves rounds.
Plan relabel(Plan plan);

}  // namespace tiezip
