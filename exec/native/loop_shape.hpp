#pragma once

#include "exec/native/loop.hpp"
#include "exec/native/program.hpp"

namespace tiezip::native {

// What becomes of each dimension of a loop in its kernel.
struct LoopShape {
  Dimensions lanes;
  Dimensions registers;  // written out
  Dimensions loops;      // the kernel's own, and then the block's

  int lane_bits() const { return static_cast<int>(lanes.size()); }
  std::size_t vectors() const { return std::size_t{1} << registers.size(); }
  // Whether a kernel can move those atoms in whole vectors.
  bool takes_vectors(const Location& location) const;
};

// With a running total the dimensions stay in their order.
LoopShape shape_of(const Program& program, const Loop& loop);

// The stores and then the loads.
std::vector<const Loop::Access*> accesses_of(const Loop& loop);

}  // namespace tiezip::native
