#pragma once

#include <filesystem>

#include "prover/dependence/dependence.hpp"

namespace tiezip {

struct LoopReport {
  std::size_t line = 0;
  std::string variable;
  loops::LoopVerdict verdict;
};

// For each loop of a .loop file, in order, with that many seconds for each. Call it on a deep stack. Throws
// Error.
std::vector<LoopReport> find_dependences(const std::filesystem::path& file, double seconds);

}  // namespace tiezip
