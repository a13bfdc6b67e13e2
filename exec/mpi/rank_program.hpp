#pragma once

#include "exec/mpi/network.hpp"
#include "exec/mpi/runtime/copies.hpp"
#include "exec/plan/plan.hpp"
#include "rewriter/base/error.hpp"

namespace tiezip::mpi {

// A plan cut into parts, each with a memory of its own. In each step bytes are copied between them, and then
// each runs a plan on the native engine. Offsets are in bytes, and an int takes 64 bits.
struct RankProgram {
  struct Task {
    int part = 0;
    std::size_t kernel = 0;
    std::vector<long> offsets;  // of its inputs and then its outputs
  };
  struct Step {
    std::vector<Copy> copies;
    std::vector<Task> tasks;
  };
  struct Place {
    int part = 0;
    long offset = 0;
  };
  // One of the plan's inputs or outputs, in blocks of equal length.
  struct Port {
    Slot slot;
    std::vector<Place> blocks;

    std::size_t block_length() const { return (std::size_t{1} << slot.level) / blocks.size(); }
    Type word() const { return slot.atom == Base::Int ? Base::I64 : slot.atom; }
    long block_bytes() const;
  };

  std::vector<long> memory;  // of each part
  std::vector<Plan> kernels;
  std::vector<Step> steps;
  std::vector<Port> inputs;  // which no step changes
  std::vector<Port> outputs;
};

using Port = RankProgram::Port;

// The base-2 logarithm. Throws Error if the number is no power of two.
int bits_of_ranks(int ranks);
// Throws Error if the native engine refuses the plan.
Plan runnable(Plan plan);

// The top bits of an index choose the part. There are `parts`, a power of two, or as many as the longest
// input has elements if that is fewer. Throws Error if the plan makes too many calls on lists that span
// several parts.
RankProgram distribute(const Plan& plan, int parts, const Network& network = {});

}  // namespace tiezip::mpi
