#pragma once

#include <bit>
#include <cstdint>

namespace tiezip {

// A node's number, or a set of its bits.
using Label = std::uint64_t;

constexpr Label lowest_bit(Label bits) { return bits & (~bits + 1); }
constexpr Label low_bits(int count) { return (Label{1} << count) - 1; }

// The low bits of `index`, spread over the places of `mask`.
constexpr Label deposit(Label index, Label mask) {
  Label label = 0;
  for (; mask != 0 && index != 0; mask &= mask - 1, index >>= 1) {
    if (index & 1) label |= lowest_bit(mask);
  }
  return label;
}

// The reverse of deposit().
constexpr Label extract(Label label, Label mask) {
  const Label run = mask & ~(mask + lowest_bit(mask));
  if (run == 0) return 0;
  const Label low = (label & run) >> std::countr_zero(run);
  return run == mask ? low : low | extract(label, mask & ~run) << std::popcount(run);
}

}  // namespace tiezip
