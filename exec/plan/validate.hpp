#pragma once

#include "exec/plan/plan.hpp"

namespace tiezip {

// Throws Error, naming the place, unless the plan keeps every rule on which an engine relies for its memory:
// numbers in range, types and levels that fit, true permutations, callees first, and each column written
// once, before it is read. It trusts nothing, so the plan may come from a file.
void validate(const Plan& plan);

}  // namespace tiezip
