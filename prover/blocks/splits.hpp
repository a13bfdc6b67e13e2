#pragma once

#include "prover/blocks/task.hpp"

namespace tiezip {

// Writes each variable as its pattern. Throws BlockFailure.
void split_as_written(Task& task, std::span<const ast::Setting> settings);

// Writes a list as a singleton or a join, whichever its level is, and names the parts after it.
void split_unnamed(Task& task, const ast::Word& name, Constructor constructor);

}  // namespace tiezip
