#pragma once

#include <atomic>
#include <functional>

#include "exec/native/generate.hpp"
#include "rewriter/base/progress.hpp"

namespace tiezip::native {

// The code for this machine, with the choices of `options`, or else those that tuning has remembered.
GeneratedCode code_for(const Plan& plan, const NativeOptions& options, Routes routes = Routes::LeftOut);

struct TuningLimits {
  double seconds = 0;  // after which no further candidate is built
  Progress progress = no_progress;
  const std::atomic<bool>* cancelled = nullptr;
};

// Times candidates on `options.threads` threads, each a step from the best so far. Returns the winner, and
// remembers it if there is a cache folder. Throws what NativeKernel does, and Stopped when cancelled.
Choices tune(const Plan& plan, const NativeOptions& options, const TuningLimits& limits);

// The mean seconds of as many runs as fill a millisecond, after a short one has warmed the caches.
double time_briefly(const std::function<void()>& run);

}  // namespace tiezip::native
