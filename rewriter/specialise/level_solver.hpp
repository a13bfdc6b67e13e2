#pragma once

#include "rewriter/specialise/case_levels.hpp"

namespace tiezip {

struct SolvedLevels {
  LevelSignature signature;
  std::vector<VariableLevels> cases;
};

// Finds level signatures that all cases of these functions, which may call each other, agree with. Throws
// Error.
std::vector<SolvedLevels> solve_levels(std::span<const Draft* const> group);

}  // namespace tiezip
