#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "exec/data/column.hpp"

namespace tiezip::bench {

// What one of our functions is timed beside, on one thread.
struct Peer {
  std::string_view name;
  // Plans, which may overwrite the columns, and returns the run.
  std::function<void()> (*prepare)(std::span<Column> in, std::span<Column> out);
  // A yardstick that computes something else leaves the check of our result to the cube.
  bool computes_the_same = true;
};

struct Benchmark {
  std::string_view spec;  // from the root of the sources
  std::string_view function;
  std::string_view type;
  Peer peer;
  int highest_level = 28;
};

std::span<const Benchmark> benchmarks();

// The forward transform on c128, with no time spent on planning.
void reference_fft(Column& in, Column& out);

}  // namespace tiezip::bench
