#include "exec/native/frame.hpp"

#include <bit>

#include "exec/native/loop_text.hpp"
#include "exec/native/shared_scan.hpp"
#include "exec/native/store_groups.hpp"

namespace tiezip::native {
namespace {

// A column is light if a loop computes an atom of it within this time, from at most 2^kMostHalvings atoms of
// a longer one.
constexpr long kLightTime = 64;
constexpr int kMostHalvings = 2;
constexpr long kRecomputedTime = 8;

}  // namespace

bool is_natural(const Location& location) {
  const Index& index = location.index;
  return index.bits == first_dimensions(static_cast<int>(index.bits.size())) &&
         (index.origin & index.used()) == 0;
}

Binding bind(int array, Type atom, const Location& location) {
  return {array, location.array,
          atom_bytes(atom) * static_cast<long>(location.index.origin & ~location.index.used())};
}

Location Frame::allocate(Type atom, int level, Mask dimensions) {
  const Index index = Index::packed(level, dimensions);
  const int array_level = std::popcount(index.used());
  const int array = program_.bound_array(family_, arrays_++);
  body_.bindings.push_back({array, Binding::kStack, top_});
  top_ += stack_room(atom_bytes(atom) << array_level);
  body_.stack_bytes = std::max(body_.stack_bytes, top_);
  return {array, array_level, index};
}

bool Frame::is_solid(const Location& location) const {
  const Mask used = location.index.used();
  return std::countr_one(used) >= std::min(program_.loop_lane_bits(), std::popcount(used));
}

std::vector<Flow::Store>::const_iterator Frame::request_for(Flow::Id column) const {
  return std::ranges::find_if(
      requests_, [&](const Flow::Store& store) { return store.column == column && !store.is_total; });
}

bool Frame::is_requested(Flow::Id column) const { return request_for(column) != requests_.end(); }

Flow::Id Frame::in_memory(Flow::Id column, bool in_natural_order) {
  const Flow::Column known = flow_[column];
  const auto asked = request_for(column);
  const std::optional<Location> location = asked == requests_.end() ? known.location : asked->to;
  if (location && (in_natural_order ? is_natural(*location) : is_solid(*location))) return column;
  const Flow::Id copy = location ? flow_.view(column, Index::natural(known.level)) : column;
  request(copy, allocate(known.atom, known.level, in_natural_order ? ~Mask{0} : known.varying));
  return copy;
}

Flow::Ids Frame::stored(Flow::Ids columns) {
  bool is_any_new = false;
  for (Flow::Id& column : columns) {
    if (flow_[column].location) continue;
    column = in_memory(column, false);
    is_any_new = true;
  }
  if (is_any_new) flush();
  return columns;
}

Flow::Ids Frame::stored_apart(Flow::Ids columns) {
  std::vector<Flow::Store> waiting = std::exchange(requests_, {});
  columns = stored(std::move(columns));
  requests_ = std::move(waiting);
  return columns;
}

void Frame::limit_joins(Flow::Ids& columns, int most) {
  Mask joined = 0;
  for (const Flow::Id column : columns) joined |= flow_[column].joined;
  if (std::popcount(joined) <= most) return;
  for (Flow::Id& column : columns) {
    if (flow_[column].joined != 0) column = in_memory(column, false);
  }
  flush();
}

Loop Frame::loop_for(const Flow::Ids& columns) const {
  std::vector<Flow::Store> stores;
  for (const Flow::Id column : columns)
    stores.push_back({column, {-1, 0, Index::natural(flow_[column].level)}, flow_[column].joined});
  return flow_.loop_for(stores);
}

bool Frame::is_light(Flow::Ids columns) const {
  std::erase_if(columns, [&](Flow::Id column) { return flow_[column].location.has_value(); });
  const auto is_plain = [&](Flow::Id column) {
    return flow_[column].order == Flow::Order::Any && flow_[column].halvings <= kMostHalvings;
  };
  return columns.empty() ||
         (std::ranges::all_of(columns, is_plain) && time_of(loop_for(columns)) <= kLightTime);
}

bool Frame::is_better_recomputed(Flow::Id column) const {
  const Flow::Column& known = flow_[column];
  return atom_bytes(known.atom) << std::popcount(known.varying) > program_.target().second_cache_bytes / 2 &&
         is_light({column}) && time_of(loop_for({column})) <= kRecomputedTime &&
         loop_for({column}).loads.size() <= 2;
}

void Frame::write(std::span<const Flow::Store> stores) {
  if (stores.empty()) return;
  const Loop loop = flow_.store(stores);
  const NodeId alone = write_loop(program_, loop);
  const std::optional<NodeId> shared = write_shared_scan(program_, *this, loop);
  body_.nodes.push_back(shared ? program_.either(alone, *shared) : alone);
}

void Frame::flush() {
  std::erase_if(requests_,
                [&](const Flow::Store& store) { return flow_[store.column].location == store.to; });
  for (const Stores& stores : group_stores(flow_, std::exchange(requests_, {}))) write(stores);
}

void Frame::flush_unrolled(int low_bits, int high_bits) {
  for (Flow::Store& store : requests_)
    store.unrolled = (Mask{1} << (flow_[store.column].level - high_bits)) - (Mask{1} << low_bits);
  // The first store chooses the lanes.
  std::ranges::sort(requests_, {},
                    [](const Flow::Store& store) { return std::pair(~store.unrolled, store.column); });
  write(requests_);
  requests_.clear();
}

void Frame::call(const std::vector<Call>& calls) {
  std::vector<NodeId> nodes;
  std::vector<Footprints> footprints;
  long deepest = 0;
  for (const Call& call : calls) {
    std::vector<Binding> bindings = call.arguments;
    bindings.insert(bindings.end(), call.body->bindings.begin(), call.body->bindings.end());
    nodes.push_back(program_.call(bindings, call.body->nodes, calls.size() == 1 ? top_ : 0));
    footprints.push_back(call.footprints);
    deepest = std::max(deepest, call.body->stack_bytes);
  }
  body_.nodes.push_back(calls.size() == 1
                            ? nodes[0]
                            : program_.call({}, {program_.side_by_side(nodes, footprints, deepest)}, top_));
  body_.stack_bytes = std::max(body_.stack_bytes, top_ + deepest);
}

}  // namespace tiezip::native
