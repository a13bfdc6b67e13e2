#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "bench/peers/peer.hpp"

namespace tiezip::bench {

// For the best peer's time over ours.
struct Goal {
  double everywhere = 0;
  double mean = 0;  // geometric, over the levels
};

struct Benchmark {
  std::string_view spec;  // from the root of the sources
  std::string_view function;
  std::string_view type;
  Task task = Task::Copy;
  int highest_level = 28;
  std::optional<Goal> goal;  // of those in the manual's main table
};

std::span<const Benchmark> benchmarks();

}  // namespace tiezip::bench
