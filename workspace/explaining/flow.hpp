#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rewriter/flow/graph.hpp"
#include "rewriter/modules/spec.hpp"
#include "rewriter/terms/abstraction.hpp"

namespace tiezip {

struct FlowNode {
  flow::Role role = flow::Role::Constant;
  std::string label;
  bool is_strict = false;    // surely needed
  std::optional<int> group;  // of a recursive call, from 1, in the order in which the groups run
};

// Data flows from an operand to its user, which comes later among the nodes.
struct FlowEdge {
  std::size_t from = 0;
  std::size_t to = 0;
  std::string label;  // "if", "then" or "else" into a branch; otherwise empty
};

// One function, ready to draw. Its parameters are its first nodes.
struct FlowGraph {
  std::string name;
  std::vector<FlowNode> nodes;
  std::vector<FlowEdge> edges;
  std::size_t result = 0;
  int call_groups = 0;
  double grain = 0;
};

// The graph of the function that `expression` denotes, and then those of all that it calls. Throws Error.
std::vector<FlowGraph> flow_graphs(const Spec& spec, const std::string& expression,
                                   std::optional<Type> element = {});

// Graphviz DOT, with a cluster for each function.
std::string to_dot(std::span<const FlowGraph> graphs);

struct FlowSummary {
  std::optional<int> call_groups;  // of a recursive function, or of one that only names it
  // These two are given for a scalar result that rests on a partial function.
  std::optional<std::vector<bool>> strict;
  std::optional<double> grain;
};

FlowSummary flow_summary(const Abstraction& function);

}  // namespace tiezip
