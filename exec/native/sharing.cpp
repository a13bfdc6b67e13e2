#include "exec/native/sharing.hpp"

#include <algorithm>
#include <map>

namespace tiezip::native {

std::vector<Footprint::InnerLoop> binary_loops(std::span<const long> strides) {
  std::vector<Footprint::InnerLoop> loops;
  for (const long stride : strides) loops.push_back({2, stride});
  return loops;
}

Footprints folded(Footprints footprints, int bits) {
  for (Footprint& footprint : footprints) {
    std::ranges::copy(binary_loops(std::span(footprint.strides).first(bits)),
                      std::back_inserter(footprint.inner));
    footprint.strides.erase(footprint.strides.begin(), footprint.strides.begin() + bits);
  }
  return footprints;
}

Footprints hulls(const Footprints& footprints) {
  std::map<std::pair<int, bool>, std::pair<long, long>> ranges;
  for (const Footprint& footprint : footprints) {
    long first = footprint.origin;
    long last = first;
    for (const auto& [count, stride] : footprint.inner) (stride < 0 ? first : last) += (count - 1) * stride;
    auto& range = ranges.try_emplace({footprint.array, footprint.writes}, first, last).first->second;
    range = {std::min(range.first, first), std::max(range.second, last)};
  }
  Footprints runs;
  for (const auto& [use, range] : ranges)
    runs.push_back({use.first, use.second, range.first, {}, {{range.second - range.first + 1, 1}}});
  return runs;
}

void SharedLoops::add_blocks(int bits, Footprints footprints) {
  loops_.emplace(std::vector(bits, 2L), std::move(footprints));
}

void SharedLoops::add_halves(int half_level, Footprints footprints) {
  for (Footprint& footprint : footprints) footprint.strides = {1L << half_level};
  add_blocks(1, std::move(footprints));
}

// As a loop in whose turn i call i is where it really is, and the others are far outside any array.
void SharedLoops::add_calls(const std::vector<Footprints>& calls) {
  constexpr long kFar = 1L << 42;
  Footprints all;
  for (long turn = 0; turn < std::ssize(calls); ++turn) {
    for (Footprint footprint : calls[turn]) {
      footprint.origin -= turn * kFar;
      footprint.strides = {kFar};
      all.push_back(footprint);
    }
  }
  loops_.emplace(std::vector{std::ssize(calls)}, all);
}

void SharedLoops::check() const {
  for (const auto& [counts, footprints] : loops_) require_race_free(counts, footprints);
}

}  // namespace tiezip::native
