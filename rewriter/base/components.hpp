#pragma once

#include <cstddef>
#include <vector>

namespace tiezip {

// The strongly connected components of the graph in which node i points to successors[i]. Each comes after
// those that it points to, and lists its nodes in rising order.
std::vector<std::vector<std::size_t>> components_of(const std::vector<std::vector<std::size_t>>& successors);

}  // namespace tiezip
