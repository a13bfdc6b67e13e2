#include "exec/native/loop_shape.hpp"

#include <bit>

namespace tiezip::native {
namespace {

// A kernel is unrolled to this many instructions, if that lets it move whole vectors or spares it shuffles.
constexpr long kUnrolledSize = 160;
// With a running total it is unrolled in any case, and further if the vectors of a turn then share work.
constexpr long kRunningSize = 64;
constexpr long kSharingSize = 320;
constexpr int kMostRunningBits = 3;
// More lanes than loop_lane_bits() cost another copy of the runtime, which a shorter loop does not repay.
constexpr int kLeastWideBits = 10;

Dimensions within_a_vector(const Index& index, Dimensions dimensions, int lane_bits) {
  std::erase_if(dimensions, [&](int dimension) {
    return index.bit(dimension) == Index::kNone || index.bit(dimension) >= lane_bits;
  });
  return dimensions;
}

bool differs_by_lane(const Index& index, const Dimensions& lanes) { return index.at({lanes}).used() != 0; }

int lane_bits_of(const Program& program, const Loop& loop) {
  const int widest = std::min(program.most_lane_bits(), loop.run_bits > 0 ? loop.run_bits : loop.dimensions);
  const auto is_plain = [&](const Loop::Access* access) {
    const auto& [array, array_level, index] = access->location;
    return index.used() == 0 || (array_level >= widest && is_linear(index) &&
                                 std::countr_zero(index.used()) < program.loop_lane_bits());
  };
  if ((loop.run_bits > 0 || loop.dimensions >= kLeastWideBits) &&
      std::ranges::all_of(accesses_of(loop), is_plain))
    return widest;
  return loop.dimensions >= program.loop_lane_bits() ? program.loop_lane_bits() : 0;
}

Dimensions registers_for_whole_vectors(const Loop& loop, const LoopShape& shape) {
  Dimensions registers;
  for (const Loop::Access* access : accesses_of(loop)) {
    const Location& location = access->location;
    if (!differs_by_lane(location.index, shape.lanes) || location.array_level < shape.lane_bits()) continue;
    const Dimensions more =
        without(within_a_vector(location.index, shape.loops, shape.lane_bits()), registers);
    if (size_of(loop) << (registers.size() + more.size()) <= kUnrolledSize)
      registers.insert(registers.end(), more.begin(), more.end());
  }
  return registers;
}

Dimensions registers_of_a_run(const Loop& loop, const LoopShape& shape) {
  const bool shares_work = std::ranges::any_of(loop.steps, [](const Loop::Step& step) {
    const auto* running = std::get_if<Loop::Running>(&step.form);
    return running != nullptr && (running->is_tree || is_costly(*running));
  });
  const long room = loop.stores.empty() || shares_work ? kSharingSize : kRunningSize;
  const int fitting = std::bit_width<unsigned long>(room / size_of(loop) / 2);
  const int bits = std::min({fitting, kMostRunningBits, loop.run_bits - shape.lane_bits()});
  return {shape.loops.begin(), shape.loops.begin() + bits};
}

}  // namespace

bool LoopShape::takes_vectors(const Location& location) const {
  return lanes.empty() || (location.array_level >= lane_bits() && differs_by_lane(location.index, lanes) &&
                           within_a_vector(location.index, loops, lane_bits()).empty());
}

std::vector<const Loop::Access*> accesses_of(const Loop& loop) {
  std::vector<const Loop::Access*> all;
  for (const auto* list : {&loop.stores, &loop.loads}) {
    for (const Loop::Access& access : *list) all.push_back(&access);
  }
  return all;
}

LoopShape shape_of(const Program& program, const Loop& loop) {
  Dimensions all = first_dimensions(loop.dimensions);
  if (loop.run_bits == 0)
    std::ranges::sort(all, {}, [&](int dimension) { return loop.stores[0].location.index.bit(dimension); });
  const auto middle = all.begin() + lane_bits_of(program, loop);
  LoopShape shape{.lanes = {all.begin(), middle}, .loops = {middle, all.end()}};
  shape.registers =
      loop.run_bits > 0 ? registers_of_a_run(loop, shape) : registers_for_whole_vectors(loop, shape);
  shape.loops = without(shape.loops, shape.registers);
  return shape;
}

}  // namespace tiezip::native
