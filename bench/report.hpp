#pragma once

#include <filesystem>

#include "bench/contest.hpp"

namespace tiezip::bench {

// One function on one number of threads, by level.
struct Line {
  const Benchmark* benchmark = nullptr;
  int threads = 1;
  std::vector<Cell> cells;  // none is without a peer
};

struct Report {
  std::string conditions;  // the processor, the vectors and the tuning
  std::vector<int> levels;
  std::vector<Line> lines;  // of benchmarks that have a goal
};

// The best peer's time over ours, in Markdown.
std::string table_of(const Report& report);
// The same in SVG, with a panel for each function.
std::string plot_of(const Report& report);

// Puts `text` between the lines <!-- name --> and <!-- end --> of a page.
void replace_section(const std::filesystem::path& page, std::string_view name, std::string_view text);

}  // namespace tiezip::bench
