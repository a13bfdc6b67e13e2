#pragma once

#include <array>
#include <cstdint>

#include "exec/plan/plan.hpp"

namespace tiezip {

// What a plan takes on the cube. Working it out takes time in the plan's size, not in the list's length.
struct Cost {
  int rounds = 0;
  std::uint64_t messages = 0;
  double operations = 0;  // atoms computed or moved, over all nodes
};

Cost cost_of(const Plan& plan);

// Whether the node on `side` of an exchange sends, which it does only if its partner's formula reads it.
bool sends(const ExchangeStep& step, std::size_t side);

// The swaps of two bits that make up a permutation, in order.
std::vector<std::array<int, 2>> bit_swaps(const PermuteStep& step);

}  // namespace tiezip
