#pragma once

#include <optional>

#include "exec/cube/shelf.hpp"
#include "exec/plan/plan.hpp"
#include "rewriter/values/kernel.hpp"

namespace tiezip::cube {

// The powers of the roots of unity that formulas use.
class RootTables {
 public:
  const Column& powers(Type atom, int order_level, std::size_t count);

 private:
  std::map<std::tuple<Type, int, std::size_t>, Column> tables_;
};

// What one node computes, run for a block of nodes at a time. Threads may share it.
class NodeProgram {
 public:
  // Positions are below `positions`, and a block has at most `block` nodes.
  NodeProgram(Formula formula, std::size_t positions, std::size_t block, RootTables& roots);

  // The types of the blocks that run() works in.
  const std::vector<Type>& registers() const { return registers_; }
  bool uses_position() const { return uses_position_; }

  // An input is null if the node has not got it. Gives the block in which each output is.
  std::vector<const Column*> run(std::span<Column* const> inputs, std::span<const Label> positions,
                                 std::span<Column* const> registers) const;

 private:
  struct Prepared {
    std::optional<Kernel> kernel;
    std::optional<Column> constant;
    const Column* powers = nullptr;
  };

  std::vector<Label> positions_read(std::span<const Label> positions) const;

  Formula formula_;
  std::vector<Label> read_of_byte_;  // Formula::position_read() of each value of each byte, if it reorders
  std::vector<Prepared> prepared_;
  std::vector<Type> registers_;
  bool uses_position_ = false;
};

}  // namespace tiezip::cube
