#pragma once

#include <atomic>
#include <functional>
#include <span>

#include "exec/cube/labels.hpp"
#include "exec/data/column.hpp"
#include "exec/plan/plan.hpp"
#include "rewriter/base/progress.hpp"

namespace tiezip {

struct Message {
  Label from = 0;
  Label to = 0;
};

struct CubeOptions {
  int threads = 1;
  // Told of every message, by the calling thread, in an order that does not depend on `threads`.
  std::function<void(int round, std::span<const Message>)> trace;
  Progress progress = no_progress;
  const std::atomic<bool>* cancelled = nullptr;
};

struct CubeRun {
  std::vector<Column> outputs;  // those of the main routine's outputs
  int rounds = 0;
  std::uint64_t messages = 0;
};

// Runs the plan round by round on the main routine's inputs. Throws ClaimFailed at the first round past
// Plan::rounds or Plan::bound, and Stopped when cancelled.
CubeRun run_on_cube(const Plan& plan, std::span<const Column> inputs, const CubeOptions& options = {});

// The most memory that this takes beside the inputs, while exact numbers fit 64 bits.
double cube_bytes(const Plan& plan);

}  // namespace tiezip
