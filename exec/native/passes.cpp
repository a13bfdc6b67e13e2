#include "exec/native/passes.hpp"

namespace tiezip::native {
namespace {

// Vector instructions in one kernel. More would cost compile time and gain little.
constexpr long kKernelSize = 800;

long size_of(const Instruction& instruction) {
  if (instruction.form != Instruction::Form::Apply) return 0;
  const bool adds = instruction.op == Op::Add || instruction.op == Op::Subtract;
  if (instruction.type.is_in(kComplexFloats)) return adds ? 2 : 4;
  if (instruction.type.is_in(Base::Mod)) return adds ? 3 : instruction.type.modulus() >> 32 == 0 ? 14 : 40;
  if (instruction.type.is_in(Base::Int)) return adds ? 4 : 8;
  return instruction.op == Op::FloorDivide || instruction.op == Op::Modulo ? 12 : 1;
}

// For every two vectors.
long size_of(const Action& action) { return instruction_count(*action.formula) * (action.across ? 1 : 2); }

long vectors_in(const Row& row) {
  return std::ssize(row) + std::ranges::count_if(row, [](Type atom) { return atom.is_in(kComplexFloats); });
}

// As many as leave half of the registers for intermediate values.
int most_register_bits(const Sweep& sweep, const Row& row, int lane_bits, const Target& target) {
  long vectors = vectors_in(row);
  long size = 0;
  for (const Action& action : sweep.actions) {
    vectors = std::max(vectors, vectors_in(action.result()));
    if (action.across) size = std::max(size, size_of(action));
  }
  // Sixteen vectors that lie far apart would fall into one set of the cache, and evict one another.
  const bool is_cached =
      vectors * target.vector_bytes << (sweep.order.size() - lane_bits) <= target.first_cache_bytes;
  int bits = is_cached || sweep.actions.empty() ? 4 : 3;
  while (bits > 1 && (vectors << bits > target.vector_registers / 2 || (size * bits << bits) > kKernelSize))
    --bits;
  return bits;
}

class Cutter {
 public:
  Cutter(const Sweep& sweep, Row row, int lane_bits, const Target& target)
      : order_(sweep.order),
        final_lanes_(order_.begin(), order_.begin() + lane_bits),
        register_bits_(most_register_bits(sweep, row, lane_bits, target)),
        rest_(sweep.actions),
        lanes_(first_dimensions(lane_bits)),
        row_(std::move(row)) {}

  bool is_done() const { return rest_.empty() && lanes_ == final_lanes_; }

  Pass next() {
    Pass pass{.lanes_in = lanes_, .row_in = row_};
    take_actions(pass);
    settle_lanes(pass);
    // An exchange across lanes needs a second vector to trade them with.
    if (pass.registers.empty() && order_.size() > lanes_.size())
      pass.registers = {without(order_, lanes_)[0]};
    pass.lanes_out = lanes_;
    pass.row_out = row_;
    return pass;
  }

 private:
  bool make_register(Pass& pass, int dimension) const {
    if (has(pass.registers, dimension)) return true;
    if (std::ssize(pass.registers) == register_bits_) return false;
    pass.registers.push_back(dimension);
    return true;
  }

  void take_actions(Pass& pass) {
    std::size_t count = 0;
    long size = 0;
    for (const Action& action : rest_) {
      size += size_of(action) << (register_bits_ - 1);
      if (count > 0 && size > kKernelSize) break;
      if (action.across && !has(lanes_, *action.across) && !make_register(pass, *action.across)) break;
      row_ = action.result();
      ++count;
    }
    pass.actions = rest_.first(count);
    rest_ = rest_.subspan(count);
  }

  // A dimension that must end in the lanes goes there once nothing more is exchanged across it.
  void settle_lanes(Pass& pass) {
    for (const int entering : without(final_lanes_, lanes_)) {
      if (std::ranges::any_of(rest_, [&](const Action& action) { return action.across == entering; }))
        continue;
      if (!(rest_.empty() ? make_register(pass, entering) : has(pass.registers, entering))) continue;
      int place = place_of(final_lanes_, entering);
      if (has(final_lanes_, lanes_[place])) place = place_of(lanes_, without(lanes_, final_lanes_)[0]);
      lanes_[place] = entering;
    }
    if (without(lanes_, final_lanes_).empty()) lanes_ = final_lanes_;
  }

  Dimensions order_;
  Dimensions final_lanes_;
  int register_bits_;
  std::span<const Action> rest_;
  Dimensions lanes_;
  Row row_;
};

}  // namespace

long instruction_count(const Formula& formula) {
  long size = 0;
  for (const Instruction& instruction : formula.code) size += size_of(instruction);
  return size;
}

std::vector<Pass> cut_into_passes(const Sweep& sweep, Row row, int lane_bits, const Target& target) {
  Cutter cutter(sweep, std::move(row), lane_bits, target);
  std::vector<Pass> passes;
  do {
    passes.push_back(cutter.next());
  } while (!cutter.is_done());
  passes.back().lane_flips = static_cast<int>(sweep.flipped_bits() % (1 << lane_bits));
  return passes;
}

}  // namespace tiezip::native
