#pragma once

#include <span>

#include "exec/native/sweep.hpp"
#include "exec/native/target.hpp"

namespace tiezip::native {

// Addresses that differ by a multiple of this fall into one set of the first cache.
inline constexpr long kSetPeriod = 4096;

// What is done between loading some vectors and storing them.
struct Pass {
  std::span<const Action> actions;
  Dimensions registers;  // that tell those vectors apart when they are loaded
  Dimensions lanes_in;   // that tell the lanes of a vector apart, lowest first
  Dimensions lanes_out;
  Row row_in;
  Row row_out;
  int lane_flips = 0;  // lane i is stored as lane i xor this
  // Whether complex atoms are split and joined by shuffles within 16 bytes, which are the cheapest. They take
  // the top dimension of a vector for the top lane bit of those 16 bytes.
  bool splits_locally = false;
};

// An estimate, for one vector.
long instruction_count(const Formula& formula);

// The most register dimensions that leave half of the registers for intermediate values.
int fitting_register_bits(std::span<const Action> actions, const Row& row, const Target& target);

// The whole of a sweep that does not permute, if that fits the registers and is quick to compile.
std::optional<Pass> as_one_pass(const Sweep& sweep, const Row& row, int lane_bits, const Target& target);

// Cuts a sweep without swaps into at least one pass. A dimension enters or leaves the lanes once at most, so
// a sweep that does not permute keeps each element in its place.
std::vector<Pass> cut_into_passes(const Sweep& sweep, Row row, int lane_bits, const Target& target);

}  // namespace tiezip::native
