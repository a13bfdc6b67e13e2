#pragma once

#include <optional>

#include "rewriter/terms/function.hpp"

namespace tiezip {

// The longest chain, in any clause, of recursive calls that each need the one before. None without recursion.
std::optional<int> call_groups(const Function& function);

}  // namespace tiezip
