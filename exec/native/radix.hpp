#pragma once

#include "exec/native/pass_steps.hpp"
#include "exec/native/position_text.hpp"

namespace tiezip::native {

// Butterflies in a row across k register dimensions, as one of radix 2^k. What a factor takes from the lanes
// and the loops is the same for both sides of the other butterflies, so it moves past them, and each vector
// is multiplied once before or after them all. Between them only constants are left, most of them 1 or i.
struct Radix {
  std::span<const PassStep> steps;
  // By vector.
  std::vector<Twiddle> before;
  std::vector<std::vector<Factor>>
      ratios;  // of each step, by which it multiplies its high side, at position 1
  std::vector<Twiddle> after;
};

// The longest runs of such steps, where they are likely to be quicker so.
std::vector<Radix> radices_of(std::span<const PassStep> steps, const Target& target);

}  // namespace tiezip::native
