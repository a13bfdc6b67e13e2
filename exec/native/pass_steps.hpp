#pragma once

#include <array>

#include "exec/native/passes.hpp"

namespace tiezip::native {

// What a pass does to each of its vectors, or to each two that differ in one bit of their number.
struct PassStep {
  std::size_t register_bit = 0;  // as a mask; 0 for a map
  const Action* action = nullptr;
  std::array<std::vector<int>, 2> sources;  // unless they are empty, of a shuffle that comes after the action
  Dimensions lanes;                         // after the step
  Dimensions registers;
};

// The actions of a pass, with the shuffles that bring their dimensions out of the lanes.
std::vector<PassStep> steps_of(const Pass& pass);

// Whether an odd number of the action's swaps are among those of `dimensions` that are set.
bool swaps_at(const Action& action, const Dimensions& dimensions, std::size_t setting);

// Steps in a row, which are done on a few of the vectors before they are begun on the next few.
struct Phase {
  std::span<const PassStep> steps;
  std::size_t register_bits = 0;  // a mask of those in which the few differ
};

// There is just one if all the vectors fit the registers. Otherwise few are spilled, and only between phases.
std::vector<Phase> phases_of(std::span<const PassStep> steps, const Pass& pass, const Target& target);

}  // namespace tiezip::native
