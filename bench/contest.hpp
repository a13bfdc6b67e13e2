#pragma once

#include "bench/benchmarks.hpp"
#include "exec/native/native.hpp"

namespace tiezip::bench {

struct Rules {
  std::vector<int> threads = {1};
  double tune_seconds = 0;  // for each cell
  NativeOptions native;
};

// One function at one level, on at most that many threads. Times are in seconds.
struct Cell {
  int level = 0;
  int threads = 1;
  double ours = 0;
  double untuned = 0;
  std::string best_peer;  // empty if no peer is installed
  double theirs = 0;
  double copy = 0;             // 0 if the result is shorter than the input
  double compile_seconds = 0;  // 0 if it was cached

  double lead() const { return theirs / ours; }
  bool is_as_fast_as_copying() const { return ours <= 1.2 * copy; }
};

// Checks every result, and then times ours and the peers' in turns. Gives a cell for each number of threads.
// Throws Error if two results differ.
std::vector<Cell> hold_contest(const Benchmark& benchmark, int level, const Rules& rules);

// Prints how far our Fourier transform and each peer's are from one in long double.
void compare_errors(const Benchmark& benchmark, int level, const Rules& rules);

}  // namespace tiezip::bench
