#pragma once

#include <cstddef>
#include <vector>

namespace tiezip::recursion {

// Environments of one function: a column for each atom of its arguments, and then of its result. Each column
// has room for a vector past its end.
struct Batch {
  char* columns = nullptr;
  long stride = 0;  // in bytes
};

__extension__ using Total = __int128;

// Generated code, which works on environments `first` to `end` of a batch, and on the batches of their call
// groups. It returns how many calls it has packed, or else a fault.
using BatchKernel = long (*)(const Batch* own, long first, long end, const Batch* groups, Total* total);
inline constexpr long kOverflow = -1;
inline constexpr long kNoRoom = -2;

struct CompiledGroup {
  std::size_t callee = 0;
  long sites = 0;
};

struct CompiledFunction {
  long columns = 0;
  double grain = 0;
  BatchKernel plain = nullptr;
  std::vector<CompiledGroup> groups;
  std::vector<BatchKernel> phases;  // one for each group and one for the results; none if it is only plain
  // Where this function and all that it calls only add up their calls, the results need not come back. These
  // kernels, one for each group, pack the calls and add the rest to a total.
  std::vector<BatchKernel> summing;
  bool wraps = false;  // whether that total does
};

struct CompiledProgram {
  std::vector<CompiledFunction> functions;  // the root first
  long lanes = 1;
  long atom_bytes = 1;  // of the widest

  // An odd number of cache lines, so that columns do not share the cache's sets.
  long stride_for(long count) const { return (((count + lanes) * atom_bytes + 63) / 64 | 1) * 64; }
};

}  // namespace tiezip::recursion
