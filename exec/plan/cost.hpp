#pragma once

#include <cstdint>

#include "exec/plan/plan.hpp"

namespace tiezip {

// What a plan takes on the cube. A count that passes 64 bits stays at the largest value that fits.
struct Cost {
  std::uint64_t rounds = 0;
  std::uint64_t messages = 0;
  double operations = 0;  // atoms computed or moved, over all nodes
};

// Takes time in the plan's size, not in the list's length. A route with no table costs the most that any may.
Cost cost_of(const Plan& plan);

// One for each bit that it moves or complements, when each node holds one element.
int rounds_of(const PermuteStep& step);

// Whether the node on `side` of an exchange sends, which it does only if its partner's formula reads it.
bool sends(const ExchangeStep& step, std::size_t side);

}  // namespace tiezip
