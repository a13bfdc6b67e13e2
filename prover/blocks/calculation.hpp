#pragma once

#include "prover/blocks/task.hpp"

namespace tiezip {

inline constexpr std::array<std::string_view, 12> kAxiomNames = {
    "L0", "L3", "scalars", "inv", "first", "last", "len", "iota", "roots", "fill", "half", "L1"};

// Rewrites the side of the goal that the first line shows into the last line, each step by its own reasons
// and no others. Throws BlockFailure.
void calculate(Task& task, std::span<const ast::Line> lines);

}  // namespace tiezip
