#pragma once

#include <span>

#include "rewriter/flow/graph.hpp"

namespace tiezip::flow {

// Calls of one function, as nodes, none of which waits for another.
using Group = std::vector<std::size_t>;

// What is known of one function.
struct Facts {
  // For each node, whether every call that returns has needed its value. The function is strict in the
  // parameters for which this holds.
  std::vector<bool> is_needed;
  // The mean length of the paths from a parameter to the result. A call counts as one step and, unless it is
  // recursive, its function's grain.
  double grain = 0;
  // The recursive calls, in an order in which they can run. Empty without recursion.
  std::vector<Group> groups;
  std::size_t cycle = 0;  // the same number for functions that call each other
};

std::vector<Facts> facts_of(const Program& program);

// Orders some of a graph's calls into groups. A call waits for those that its operands use, and unless it is
// needed for those that decide a branch above it. For calls of one function the groups are as few as can be.
std::vector<Group> group_calls(const Graph& graph, std::span<const std::size_t> calls,
                               const std::vector<bool>& is_needed);

}  // namespace tiezip::flow
