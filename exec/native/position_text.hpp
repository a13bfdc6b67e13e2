#pragma once

#include "exec/native/formula_text.hpp"
#include "exec/native/index.hpp"
#include "exec/native/program.hpp"

namespace tiezip::native {

// How a kernel walks its dimensions, and which of its vectors is meant.
struct Tiling {
  const Dimensions& lanes;
  const Dimensions& registers;
  const Dimensions& loops;  // the kernel's own, and then the block's
  std::size_t vector = 0;   // a setting of the register dimensions
};

// Writes a formula on one vector, with the counters and the tables of roots that its position needs.
std::vector<Name> write_formula_at(Program& program, KernelText& text, const Formula& formula,
                                   const std::vector<Name>& inputs, const Index& position,
                                   const Tiling& tiling, Liberties liberties = {});

}  // namespace tiezip::native
