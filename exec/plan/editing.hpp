#pragma once

#include <algorithm>
#include <numeric>
#include <span>

#include "exec/plan/plan.hpp"

namespace tiezip {

// For the code that builds, changes or checks a plan.

// Appends it unless it is there, and gives its place.
template <class T>
std::size_t place_in(std::vector<T>& items, const T& item) {
  const std::size_t place = std::ranges::find(items, item) - items.begin();
  if (place == items.size()) items.push_back(item);
  return place;
}

// The bits of a view or a permutation that moves nothing.
inline std::vector<int> bits_in_order(int level) {
  std::vector<int> bits(level);
  std::iota(bits.begin(), bits.end(), 0);
  return bits;
}

// An index with one bit taken out, and with a 0 put in there.
inline std::uint64_t index_without(std::uint64_t index, int bit) {
  return (index >> (bit + 1) << bit) | (index & ((std::uint64_t{1} << bit) - 1));
}
inline std::uint64_t index_with_gap(std::uint64_t index, int bit) {
  return (index >> bit << (bit + 1)) | (index & ((std::uint64_t{1} << bit) - 1));
}

// Its splits now name places[p] where they named p.
inline void renumber_callees(Procedure& procedure, std::span<const std::size_t> places) {
  for (PlanStep& step : procedure.steps) {
    if (auto* split = std::get_if<SplitStep>(&step)) {
      split->low = places[split->low];
      split->high = places[split->high];
    }
  }
}

// Likewise for the stages of every routine.
inline void renumber_stages(Plan& plan, std::span<const std::size_t> places) {
  for (std::size_t i = 0; i <= plan.routines.size(); ++i) {
    for (Operation& operation : (i < plan.routines.size() ? plan.routines[i] : plan.main).operations) {
      if (auto* stage = std::get_if<Stage>(&operation)) stage->procedure = places[stage->procedure];
    }
  }
}

// Calls `read` on the number of each column that an operation reads, and `write` on each that it writes.
// They may change the numbers, unless the operation is const.
template <class AnyOperation, class Read, class Write>
void visit_columns(AnyOperation& operation, Read read, Write write) {
  if (auto* stage = std::get_if<Stage>(&operation)) {
    std::ranges::for_each(stage->reads, read);
    std::ranges::for_each(stage->writes, write);
  } else if (auto* view = std::get_if<View>(&operation)) {
    read(view->read);
    write(view->write);
  } else if (auto* join = std::get_if<Join>(&operation)) {
    read(join->low);
    read(join->high);
    write(join->write);
  } else {
    for (auto& call : std::get<CallGroup>(operation).calls) std::ranges::for_each(call.reads, read);
    for (auto& call : std::get<CallGroup>(operation).calls) std::ranges::for_each(call.writes, write);
  }
}

}  // namespace tiezip
