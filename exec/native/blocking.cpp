#include "exec/native/blocking.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "exec/native/pass_text.hpp"

namespace tiezip::native {
namespace {

// In bytes. See Cache::run_cost.
constexpr double kColdRunCost = 512;
constexpr long kLongRun = 1024;

// Some passes in a row, on one block.
struct Group {
  std::span<const Pass> passes;
  Dimensions inside;
  Dimensions block;  // the other dimensions, innermost first
  Place from;
  Place to;
};

struct Cache {
  Buffer buffer;
  int bits;         // of the elements in a block
  double run_cost;  // a contiguous run of this many bytes is fetched into it at half speed
};

Place natural(Buffer buffer, const Dimensions& order, int lane_bits) {
  Place place{buffer, std::vector<long>(order.size())};
  for (std::size_t bit = lane_bits; bit < order.size(); ++bit) place.strides[order[bit]] = 1L << bit;
  return place;
}

// Those of `dimensions` that are not lanes, by their stride.
Dimensions by_stride(Dimensions dimensions, const Place& place) {
  std::erase_if(dimensions, [&](int dimension) { return place.strides[dimension] == 0; });
  std::ranges::sort(dimensions, {}, [&](int dimension) { return place.strides[dimension]; });
  return dimensions;
}

// Where the elements must lie for a pass to work in place and leave them at `after`.
Place before(const Pass& pass, Place after) {
  const Dimensions entering = without(pass.lanes_out, pass.lanes_in);
  const Dimensions leaving = without(pass.lanes_in, pass.lanes_out);
  for (std::size_t i = 0; i < entering.size(); ++i)
    std::swap(after.strides[entering[i]], after.strides[leaving[i]]);
  after.is_split = true;
  return after;
}

class Blocker {
 public:
  Blocker(Program& program, const Sweep& sweep, std::span<const Pass> passes)
      : program_(program), choices_(program.target().choices) {
    const int level = static_cast<int>(sweep.order.size());
    for (const Pass& pass : passes)
      element_bytes_ = std::max({element_bytes_, element_bytes(pass.row_in), element_bytes(pass.row_out)});
    list_bytes_ = element_bytes_ << level;
    const Target& target = program.target();
    // A permutation's source and destination both need room, but a far list is worth fewer trips.
    const bool is_far = native::is_far(target, list_bytes_);
    const long second_block_bytes =
        target.second_cache_bytes / (sweep.permutes() && !sweep.actions.empty() && !is_far ? 4 : 2);
    // A fork would read its results again, and so would arithmetic, unless no cache holds them.
    const bool is_final = sweep.actions.empty() ? is_far : list_bytes_ >= 32 * target.second_cache_bytes;
    streams_ = decide(is_final && level == program.level(),
                      list_bytes_ > target.second_cache_bytes ? choices_.streams : 0);
    caches_ = {{Buffer::SecondCache, bits_within(scaled(second_block_bytes, choices_.second_block)), 1024},
               {Buffer::FirstCache,
                bits_within(scaled(target.first_cache_bytes * 3 / 4, choices_.first_block)), 64}};
  }

  // The passes keep the group in `middle` between them. Those in a row that fit the first of `caches`
  // together run block by block.
  std::vector<NodeId> write(const Group& group, const Place& middle, std::span<const Cache> caches) {
    if (!caches.empty() && std::ssize(group.inside) <= caches[0].bits)
      return write(group, middle, caches.subspan(1));
    const std::vector<Place> places = places_between(group, middle);
    std::vector<NodeId> nodes;
    const std::vector<std::size_t> ends = best_ends(group, places, caches);
    for (std::size_t first = 0; first < group.passes.size(); first = ends[first]) {
      const Group part = part_of(group, places, first, ends[first]);
      nodes.push_back(caches.empty() ? write_one(part, group) : write_blocks(part, group, caches));
    }
    return nodes;
  }

  NodeId write_all(const Group& list) {
    return program_.repeat(0, write(list, list.to, caches_), list_bytes_);
  }

 private:
  int bits_within(long bytes) const {
    return std::bit_width<unsigned long>(std::max(bytes / element_bytes_, 1L)) - 1;
  }

  static std::vector<Place> places_between(const Group& group, const Place& middle) {
    std::vector<Place> places(group.passes.size() + 1, middle);
    for (std::size_t i = group.passes.size() - 1; i > 0; --i)
      places[i] = before(group.passes[i], places[i + 1]);
    places.front() = group.from;
    places.back() = group.to;
    return places;
  }

  // With only the dimensions that its passes work on.
  static Group part_of(const Group& group, const std::vector<Place>& places, std::size_t first,
                       std::size_t end) {
    Group part{group.passes.subspan(first, end - first),
               group.passes[first].lanes_in,
               {},
               places[first],
               places[end]};
    for (const Pass& pass : part.passes)
      std::ranges::copy(without(pass.registers, part.inside), std::back_inserter(part.inside));
    return part;
  }

  // The bits of the contiguous runs in which a block lies.
  int run_bits(const Dimensions& inside, const Place& place) const {
    int bits = program_.lane_bits();
    for (const int dimension : by_stride(inside, place)) {
      if (place.strides[dimension] == 1L << bits) ++bits;
    }
    return bits;
  }

  // Fills the cache with the dimensions that lengthen the shorter runs. Half of the first cache is left to
  // the block's source and destination, unless the runs are short.
  void fill(Group& part, const Group& whole, const Cache& cache) const {
    while (std::ssize(part.inside) < cache.bits) {
      const int read_bits = run_bits(part.inside, part.from);
      const int written_bits = run_bits(part.inside, part.to);
      if (cache.buffer == Buffer::FirstCache && std::ssize(part.inside) == cache.bits - 1 &&
          element_bytes_ << std::min(read_bits, written_bits) >= kLongRun)
        return;
      part.inside.push_back(
          by_stride(without(whole.inside, part.inside), read_bits < written_bits ? part.from : part.to)[0]);
    }
  }

  // In trips over the data through the next slower memory.
  double cost(Group part, const Group& whole, const Cache& cache) const {
    fill(part, whole, cache);
    // A run that is not in the second cache yet costs the first one far more.
    const long room = program_.target().second_cache_bytes / 2;
    const auto run_cost = [&](int bits, bool is_first_use) {
      const bool is_cold =
          element_bytes_ << whole.inside.size() > room || (is_first_use && list_bytes_ >= room);
      return std::max(cache.run_cost, is_cold ? kColdRunCost : 0) /
             static_cast<double>(element_bytes_ << bits) / 2;
    };
    // One pass that transposes walks its destination in order, and so not its source.
    const Pass& first = part.passes[0];
    const bool transposes =
        cache.buffer == Buffer::FirstCache && part.passes.size() == 1 && first.lanes_in != first.lanes_out;
    return std::pow(1.5, std::max<double>(std::ssize(part.inside) - cache.bits, 0)) +
           run_cost(transposes ? program_.lane_bits() : run_bits(part.inside, part.from),
                    &first == whole.passes.data()) +
           run_cost(run_bits(part.inside, part.to),
                    holds_list(part.to.buffer) && part.from.buffer != part.to.buffer);
  }

  // For each pass, the end of the part that starts with it in the cheapest cut of the rest.
  std::vector<std::size_t> best_ends(const Group& group, const std::vector<Place>& places,
                                     std::span<const Cache> caches) const {
    const std::size_t count = group.passes.size();
    std::vector<std::size_t> ends(count);
    std::vector<double> costs(count + 1);
    for (std::size_t first = count; first-- > 0;) {
      ends[first] = first + 1;
      costs[first] = std::numeric_limits<double>::infinity();
      for (std::size_t end = first + 1; end <= count && !caches.empty(); ++end) {
        const Group part = part_of(group, places, first, end);
        if (end > first + 1 && std::ssize(part.inside) > caches[0].bits + 1) break;
        const double total = cost(part, group, caches[0]) + costs[end];
        if (total <= costs[first]) std::tie(costs[first], ends[first]) = std::pair(total, end);
      }
    }
    return ends;
  }

  // The dimensions of the whole that are not in the part, so that the slower memory is walked in order. Where
  // both are slow the stores are, since loads that miss overlap and stores do not.
  static Dimensions loop_order(const Group& part, const Group& whole) {
    Dimensions order = without(whole.inside, part.inside);
    std::ranges::sort(order, {}, [&](int dimension) {
      const long from = part.from.strides[dimension];
      const long to = part.to.strides[dimension];
      return part.to.buffer == Buffer::FirstCache || (!holds_list(part.to.buffer) && part.passes.size() > 1)
                 ? from
                 : to;
    });
    return order;
  }

  // A block that ends up dense is kept where it ends. Any other is packed into the cache's buffer, with gaps
  // that spread its rows over the sets.
  Place middle_of(const Group& part, const Cache& cache) const {
    long extent = 0;
    for (const int dimension : part.inside) extent += part.to.strides[dimension];
    const bool is_dense = extent < (5L << part.inside.size()) / 4;
    const bool is_streamed = streams_ && holds_list(part.to.buffer) && !is_in_place_;
    if (is_dense && !is_streamed && decide(true, choices_.packs)) return part.to;
    Place packed{cache.buffer, std::vector<long>(part.to.strides.size())};
    long stride = 1L << program_.lane_bits();
    for (const int dimension : by_stride(part.inside, part.to)) {
      packed.strides[dimension] = stride;
      stride *= 2;
      if (stride * element_bytes_ % kSetPeriod == 0) stride += 1L << program_.lane_bits();
    }
    return packed;
  }

  NodeId write_blocks(Group part, const Group& whole, std::span<const Cache> caches) {
    fill(part, whole, caches[0]);
    if (whole.block.empty()) is_in_place_ = part.from.buffer == part.to.buffer;
    part.block = loop_order(part, whole);
    const int bits = static_cast<int>(part.block.size());
    part.block.insert(part.block.end(), whole.block.begin(), whole.block.end());
    return program_.repeat(bits, write(part, middle_of(part, caches[0]), caches.subspan(1)),
                           whole.block.empty() ? list_bytes_ : 0);
  }

  NodeId write_one(const Group& part, const Group& whole) {
    PlacedPass placed{part.passes[0], part.from, part.to, loop_order(part, whole), whole.block};
    const bool moves = part.from.buffer != part.to.buffer;
    placed.streams = streams_ && holds_list(part.to.buffer) && moves && !is_in_place_;
    if (!whole.block.empty()) {
      placed.prefetches_sources =
          holds_list(part.from.buffer) &&
          decide(list_bytes_ > 2 * program_.target().second_cache_bytes, choices_.prefetches_sources) &&
          (moves || part.passes.data() == whole.passes.data());
      placed.prefetches_results = holds_list(part.to.buffer) && moves && !placed.streams && !is_in_place_ &&
                                  decide(false, choices_.prefetches_results);
    }
    return write_pass(program_, placed);
  }

  Program& program_;
  Choices choices_;
  long element_bytes_ = 1;  // at most
  long list_bytes_;
  bool streams_;
  bool is_in_place_ =
      false;  // whether the outermost block that is being written goes back to the list that it came from
  std::vector<Cache> caches_;  // largest first
};

}  // namespace

NodeId write_whole(Program& program, const Pass& pass, Buffer from, Buffer to) {
  const Dimensions all = first_dimensions(static_cast<int>(pass.lanes_in.size() + pass.registers.size()));
  return write_pass(program,
                    {pass, natural(from, all, program.lane_bits()), natural(to, all, program.lane_bits())});
}

NodeId write_sweep(Program& program, const Sweep& sweep, const Row& row, Buffer from, Buffer to) {
  const int lane_bits = program.lane_bits();
  const Target& target = program.target();
  std::vector<Pass> passes = cut_into_passes(sweep, row, lane_bits, target);
  const Dimensions all = first_dimensions(static_cast<int>(sweep.order.size()));
  // One pass cannot both read and write a transposed block in order, so a long list is first copied block by
  // block.
  const Dimensions lanes = passes[0].lanes_in;
  if (passes.size() == 1 && !without(lanes, passes[0].lanes_out).empty() &&
      decide(element_bytes(row) << all.size() >= target.second_cache_bytes / 8, target.choices.stages))
    passes.insert(passes.begin(), Pass{{}, {lane_bits}, lanes, lanes, row, row, 0, passes[0].splits_locally});
  Place result = natural(to, sweep.order, lane_bits);
  result.flips = sweep.flipped_bits() >> lane_bits << lane_bits;
  return Blocker(program, sweep, passes).write_all({passes, all, {}, natural(from, all, lane_bits), result});
}

}  // namespace tiezip::native
