#pragma once

#include <span>
#include <vector>

#include "exec/cube/labels.hpp"

namespace tiezip::cube {

// One layer of a Beneš network.
struct Switches {
  Label across = 0;
  std::vector<bool> is_crossed;  // for each index: whether its element changes places with its neighbour's
};

// The 2n - 1 layers that take the element at sources[i] to i. None is crossed in a bit that no element
// changes.
std::vector<Switches> benes_network(std::span<const std::uint32_t> sources);

}  // namespace tiezip::cube
