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

// A multiplier that turns with each dimension that is set.
struct Twiddle {
  Factor constant;            // at position 1
  std::map<int, Turn> turns;  // none is 0

  void turn_by(int dimension, Turn turn);
  friend bool operator==(const Twiddle&, const Twiddle&) = default;
};

Index position_of(const Action& action);

// A vector times its own of `twiddles`, which are by vector and share a table.
Name write_twiddled(Program& program, KernelText& text, const Name& name,
                    const std::vector<Twiddle>& twiddles, const Tiling& tiling, Liberties liberties);

// Writes a formula on one vector, with the counters and the tables of roots that its position needs.
std::vector<Name> write_formula_at(Program& program, KernelText& text, const Formula& formula,
                                   const std::vector<Name>& inputs, const Index& position,
                                   const Tiling& tiling, Liberties liberties = {});

}  // namespace tiezip::native
