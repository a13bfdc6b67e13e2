#include "exec/native/frame.hpp"

#include <bit>

#include "exec/native/loop_text.hpp"

namespace tiezip::native {
namespace {

// A loop writes out its code for each setting of at most this many dimensions, for the sake of another store.
constexpr int kMostUnrolled = 3;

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
  return {allocate_atoms(atom, 1L << array_level).array, array_level, index};
}

Location Frame::within(const Location& array, Type atom, long start, int level) {
  const long bytes = std::ranges::find(body_.bindings, array.array, &Binding::array)->bytes;
  body_.bindings.push_back(
      {program_.bound_array(family_, arrays_++), Binding::kStack, bytes + start * atom_bytes(atom)});
  return {body_.bindings.back().array, level, Index::natural(level)};
}

Location Frame::allocate_atoms(Type atom, long count) {
  Location location{program_.bound_array(family_, arrays_++)};
  body_.bindings.push_back({location.array, Binding::kStack, top_});
  top_ += stack_room(atom_bytes(atom) * count);
  body_.stack_bytes = std::max(body_.stack_bytes, top_);
  return location;
}

bool Frame::is_solid(const Location& location) const {
  const Mask used = location.index.used();
  return std::countr_one(used) >= std::min(program_.loop_lane_bits(), std::popcount(used));
}

bool Frame::is_requested(Flow::Id column) const {
  return std::ranges::count(requests_, column, &Flow::Store::column) > 0;
}

Flow::Id Frame::in_memory(Flow::Id column, bool in_natural_order) {
  const Flow::Column known = flow_[column];
  const auto asked = std::ranges::find(requests_, column, &Flow::Store::column);
  const std::optional<Location> location = asked == requests_.end() ? known.location : asked->to;
  if (location && (in_natural_order ? is_natural(*location) : is_solid(*location))) return column;
  const Flow::Id copy = location ? flow_.view(column, Index::natural(known.level)) : column;
  request(copy, allocate(known.atom, known.level, in_natural_order ? ~Mask{0} : known.varying));
  return copy;
}

void Frame::write(std::span<const Flow::Store> stores) {
  if (!stores.empty()) body_.nodes.push_back(write_loop(program_, flow_.store(stores)));
}

void Frame::flush() {
  std::erase_if(requests_,
                [&](const Flow::Store& store) { return flow_[store.column].location == store.to; });
  while (!requests_.empty()) {
    const Flow::Store first = requests_[0];
    std::vector<Flow::Store> together;
    std::vector<Flow::Store> rest;
    Mask unrolled = flow_[first.column].joined;
    for (const Flow::Store& store : requests_) {
      const Mask more = unrolled | flow_[store.column].joined;
      const bool fits = flow_[store.column].level == flow_[first.column].level &&
                        store.to.index.dimensions() == first.to.index.dimensions() &&
                        (more == unrolled || std::popcount(more) <= kMostUnrolled);
      if (fits) unrolled = more;
      (fits ? together : rest).push_back(store);
    }
    for (Flow::Store& store : together) store.unrolled = unrolled;
    write(together);
    requests_ = rest;
  }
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
