#include "exec/native/bundle.hpp"

namespace tiezip::native {
namespace {

// Whether the longest column that the two calls have side by side in memory is interleaved there.
bool are_interleaved(const Flow& flow, const Routine& callee, const Bundle& a, const Bundle& b) {
  int longest = 0;
  bool is_interleaved = false;
  const auto consider = [&](std::size_t column, const std::optional<Location>& low,
                            const std::optional<Location>& high) {
    const int level = callee.columns[column].level;
    const std::optional<Location> whole = low && high ? adjoined(0, *low, *high) : std::nullopt;
    if (!whole || whole->index.bit(0) == Index::kNone || level <= longest) return;
    longest = level;
    is_interleaved = whole->index.bit(0) < low->index.bit(a.batch.low);
  };
  for (std::size_t i = 0; i < a.arguments.size(); ++i)
    consider(callee.inputs[i], flow.placement(a.arguments[i]), flow.placement(b.arguments[i]));
  for (std::size_t i = 0; i < a.results.size(); ++i) consider(callee.outputs[i], a.results[i], b.results[i]);
  return is_interleaved;
}

}  // namespace

Bundled::Bundled(Flow& flow, const Routine& callee, std::vector<Bundle> calls) {
  while (calls.size() > 1) {
    const bool is_low = are_interleaved(flow, callee, calls[0], calls[1]);
    const Place place{is_low, calls[0].batch.low + (is_low ? 0 : calls[0].new_high)};
    places_.push_back(place);
    std::vector<Bundle> pairs;
    for (std::size_t first = 0; first < calls.size(); first += 2) {
      Bundle& pair = pairs.emplace_back(calls[first]);
      const Bundle& second = calls[first + 1];
      ++(is_low ? pair.batch.low : pair.batch.high);
      pair.new_high += is_low ? 0 : 1;
      for (std::size_t i = 0; i < pair.arguments.size(); ++i) {
        pair.arguments[i] = flow.join(place.dimension(callee.columns[callee.inputs[i]].level),
                                      pair.arguments[i], second.arguments[i]);
      }
      for (std::size_t i = 0; i < pair.results.size(); ++i) {
        const int dimension = place.dimension(callee.columns[callee.outputs[i]].level);
        std::optional<Location>& result = pair.results[i];
        result =
            result && second.results[i] ? adjoined(dimension, *result, *second.results[i]) : std::nullopt;
      }
    }
    calls = std::move(pairs);
  }
  whole_ = calls[0];
}

Location Bundled::part_of(Location result, int level, std::size_t call) const {
  for (int round = static_cast<int>(places_.size()) - 1; round >= 0; --round)
    result = result.half(places_[round].dimension(level), has(call, round));
  return result;
}

}  // namespace tiezip::native
