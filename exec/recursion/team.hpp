#pragma once

#include <atomic>
#include <cstdint>

#include "exec/recursion/batch.hpp"

namespace tiezip::recursion {

struct TeamOptions {
  int threads = 1;
  bool is_plain = false;  // never breadth first
  const std::atomic<bool>* cancelled = nullptr;
};

struct TeamResult {
  long fault = 0;                // kOverflow or kNoRoom, which cancellation also gives
  std::uint64_t wide_calls = 0;  // how many environments went breadth first
};

// Fills in the results of the root's batch. The threads share limits::kRecursionBytes of stack equally.
TeamResult run_team(const CompiledProgram& program, const Batch& roots, long count,
                    const TeamOptions& options);

}  // namespace tiezip::recursion
