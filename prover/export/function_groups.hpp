#pragma once

#include "rewriter/terms/function.hpp"

namespace tiezip {

// The functions and all that they call, in groups that call each other. Each group comes after those that it
// calls.
std::vector<std::vector<const Function*>> function_groups(std::vector<const Function*> functions);

}  // namespace tiezip
