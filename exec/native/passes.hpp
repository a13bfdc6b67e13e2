#pragma once

#include <span>

#include "exec/native/sweep.hpp"
#include "exec/native/target.hpp"

namespace tiezip::native {

// What is done between loading some vectors and storing them.
struct Pass {
  std::span<const Action> actions;
  Dimensions registers;  // that tell those vectors apart when they are loaded
  Dimensions lanes_in;   // that tell the lanes of a vector apart, lowest first
  Dimensions lanes_out;
  Row row_in;
  Row row_out;
  int lane_flips = 0;  // lane i is stored as lane i xor this
};

// An estimate, for one vector.
long instruction_count(const Formula& formula);

// Cuts a sweep into at least one pass. A dimension enters or leaves the lanes once at most, so a sweep that
// does not permute keeps each element in its place.
std::vector<Pass> cut_into_passes(const Sweep& sweep, Row row, int lane_bits, const Target& target);

}  // namespace tiezip::native
