#pragma once

#include <string>

#include "rewriter/templates/analysis.hpp"

namespace tiezip {

// In pseudocode, what each node of the n-cube does for a function with no obstacle, for any n.
std::string node_program(TermStore& store, const Analysis& analysis);

}  // namespace tiezip
