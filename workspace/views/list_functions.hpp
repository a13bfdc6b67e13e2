#pragma once

#include "rewriter/base/budget.hpp"
#include "rewriter/modules/spec.hpp"

namespace tiezip {

// The names of the functions on lists, and of the partial ones, that a spec defines or imports. First come
// its own that take lists alone, which run as they stand. Throws Stopped.
std::vector<std::string> functions_to_offer(const Spec& spec, Budget& budget);

}  // namespace tiezip
