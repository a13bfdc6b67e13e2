#include "exec/native/store_groups.hpp"

#include <bit>
#include <utility>

#include "exec/passes/laws/law.hpp"

namespace tiezip::native {
namespace {

// A loop writes out its code for each setting of at most this many dimensions, for the sake of another store.
constexpr int kMostUnrolled = 3;
constexpr long kMergedSize = 200;
// Shorter columns are in the cache for the second loop.
constexpr int kLeastMergedBits = 12;

// Takes them out of `stores`.
Stores like_the_first(const Flow& flow, Stores& stores) {
  const Flow::Store first = stores[0];
  Stores together;
  Mask unrolled = flow[first.column].joined;
  Flow::Order order = flow[first.column].order;
  for (const Flow::Store& store : std::exchange(stores, {})) {
    const Flow::Column& column = flow[store.column];
    const Mask more = unrolled | column.joined;
    const bool is_any = order == Flow::Order::Any;
    const bool keeps_order =
        is_any ? column.order == order || together.empty()
               : column.order == order || (column.order == Flow::Order::Any && more == 0 && column.is_linear);
    const bool fits = column.level == flow[first.column].level && store.dimensions() == first.dimensions() &&
                      keeps_order && (more == unrolled || std::popcount(more) <= kMostUnrolled);
    if (fits) unrolled = more;
    (fits ? together : stores).push_back(store);
  }
  for (Flow::Store& store : together) store.unrolled = unrolled;
  return together;
}

// As the halves of a zip meet in the lowest dimension, and those of a tie in the highest.
Stores unrolled_further(Stores stores, int count, bool is_lowest) {
  for (Flow::Store& store : stores) {
    for (int turn = 0; turn < count; ++turn)
      store.unrolled |= is_lowest ? store.looped() & -store.looped() : std::bit_floor(store.looped());
  }
  return stores;
}

std::optional<Stores> merged(const Flow& flow, Stores longer, Stores shorter) {
  const auto bits_of = [](const Stores& stores) { return std::popcount(stores[0].looped()); };
  if (bits_of(longer) < bits_of(shorter)) std::swap(longer, shorter);
  const int more = bits_of(longer) - bits_of(shorter);
  if (more > kMostUnrolled || bits_of(shorter) < kLeastMergedBits ||
      flow[longer[0].column].order != Flow::Order::Any || flow[shorter[0].column].order != Flow::Order::Any)
    return std::nullopt;
  for (const bool is_lowest : {true, false}) {
    const Stores unrolled = unrolled_further(longer, more, is_lowest);
    Stores both = followed_by(shorter, unrolled);
    const long size = size_of(flow.loop_for(both));
    if (size <= kMergedSize && size < size_of(flow.loop_for(unrolled)) + size_of(flow.loop_for(shorter)))
      return both;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Stores> group_stores(const Flow& flow, Stores stores) {
  std::vector<Stores> groups;
  while (!stores.empty()) {
    const Stores next = like_the_first(flow, stores);
    if (std::optional<Stores> both = groups.empty() ? std::nullopt : merged(flow, groups.back(), next)) {
      groups.back() = std::move(*both);
    } else {
      groups.push_back(next);
    }
  }
  return groups;
}

}  // namespace tiezip::native
