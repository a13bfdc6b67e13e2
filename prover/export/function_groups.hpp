#pragma once

#include "rewriter/terms/function.hpp"

namespace tiezip {

// The functions and all that they call, in groups that call each other. Each group comes after those that it
// calls.
std::vector<std::vector<const Function*>> function_groups(std::vector<const Function*> functions);

// Whether the functions of such a group call themselves.
bool is_recursive(std::span<const Function* const> group);

}  // namespace tiezip
