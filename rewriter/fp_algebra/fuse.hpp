#pragma once

#include "rewriter/fp/program.hpp"

namespace tiezip::fp {

// The program with short definitions put in, its `aa` fused and its idle stages dropped. On each object it
// gives the same value, or ⊥ at the same place for the same reason, or does not end either. Only what the
// main function reaches is changed. It needs a deep stack, and throws Stopped.
Program fused(const Program& program, const Budget& budget = {});

}  // namespace tiezip::fp
