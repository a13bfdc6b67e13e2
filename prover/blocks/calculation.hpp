#pragma once

#include "prover/blocks/task.hpp"

namespace tiezip {

// Rewrites the side of the goal that the first line shows into the last line, each step by its own reasons
// and no others. Throws BlockFailure.
void calculate(Task& task, std::span<const ast::Line> lines);

}  // namespace tiezip
