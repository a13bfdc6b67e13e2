#pragma once

#include "exec/mpi/task_graph.hpp"
#include "exec/native/sweep.hpp"

namespace tiezip::mpi {

using native::Dimensions;

// Some of a list's elements, in one part.
struct Block {
  int part = 0;
  std::vector<Shard> shards;      // one for each atom
  std::vector<PlanStep> pending;  // that are still to be done to those, so that they make one stage
};

// A list in blocks. Its dimensions are the bits of its index.
struct Spread {
  Dimensions outer;  // the bits of a block's number, lowest first
  Dimensions inner;  // those of the index within a block
  std::vector<Block> blocks;

  int level() const { return static_cast<int>(outer.size() + inner.size()); }
};

// The last `count` of the dimensions.
Dimensions top(const Dimensions& dimensions, int count);

// `number` has a bit for each of `dimensions`. This is it as an index of the list, and the reverse.
native::Mask as_index(std::size_t number, const Dimensions& dimensions);
std::size_t as_number(native::Mask index, const Dimensions& dimensions);

// Does what is pending.
void settle(TaskGraph& graph, Block& block, int level);
void settle(TaskGraph& graph, Spread& spread);

// Puts the elements of each block in another order, with some dimensions complemented, outer ones too.
void arrange(Spread& spread, const Dimensions& inner, native::Mask flips = 0);

// Makes other dimensions the outer ones, by an all-to-all among the blocks that differ in the old. `parts`
// has one for each new block; without it each stays where some of its elements are.
void regroup(TaskGraph& graph, Spread& spread, const Dimensions& outer, std::span<const int> parts = {});

}  // namespace tiezip::mpi
