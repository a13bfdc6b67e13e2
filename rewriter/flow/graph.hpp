#pragma once

#include <cstdint>
#include <string>
#include <vector>

// The flow of data through functions that are evaluated by need, after Kaneko and Nakanishi. It knows no
// notation: each has a builder of its own.
namespace tiezip::flow {

enum class Role : std::uint8_t {
  Parameter,
  Constant,
  Operation,  // needs all its operands
  Branch,     // needs its first operand, and then one of two others; with one other, perhaps that
  Call        // of function number `callee`, which needs the operands that it is strict in
};

struct Node {
  Role role = Role::Constant;
  std::string label;
  std::vector<std::size_t> operands;
  std::size_t callee = 0;
};

// The parameters are the first nodes, and each node comes after its operands. A value that is used twice is
// one node.
struct Graph {
  std::string name;
  std::size_t parameters = 0;
  std::vector<Node> nodes;
  std::size_t result = 0;
};

using Program = std::vector<Graph>;

}  // namespace tiezip::flow
