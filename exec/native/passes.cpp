#include "exec/native/passes.hpp"

#include <bit>

#include "exec/native/program.hpp"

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

bool is_cached(const Sweep& sweep, const Row& row, const Target& target) {
  return element_bytes(row) << sweep.order.size() <= target.first_cache_bytes;
}

// A pass of twice as many vectors as fit spills a few. That costs less than another pass, unless they are
// many and come from beyond the first cache.
int most_register_bits(const Sweep& sweep, const Row& row, const Target& target) {
  long size = 0;
  for (const Action& action : sweep.actions) {
    if (action.across) size = std::max(size, size_of(action));
  }
  const int fitting = fitting_register_bits(sweep.actions, row, target);
  int bits = std::min(4, fitting < 3 || is_cached(sweep, row, target) ? fitting + 1 : fitting);
  while (bits > 1 && (size * bits << bits) / 2 > kKernelSize) --bits;
  return std::clamp(bits + target.choices.registers, 1, 4);
}

// Stores across these fall into one set of the first cache, where sixteen would evict one another.
Dimensions far_dimensions(const Sweep& sweep, const Row& row, const Target& target) {
  const long bytes = element_bytes(sweep.actions.empty() ? row : sweep.actions.back().result());
  Dimensions far;
  for (std::size_t bit = 0; bit < sweep.order.size(); ++bit) {
    if (bytes << bit >= kSetPeriod && !is_cached(sweep, row, target)) far.push_back(sweep.order[bit]);
  }
  return far;
}

// Whether every atom that the sweep loads or stores is of one complex type, with more than 16 bytes of each
// part.
bool splits_locally(const Sweep& sweep, Row row, int lane_bits) {
  const Row result = sweep.actions.empty() ? row : sweep.actions.back().result();
  if (row.empty()) return false;
  row.insert(row.end(), result.begin(), result.end());
  return row[0].is_in(kComplexFloats) && atom_bytes(row[0]) << lane_bits > 32 &&
         std::ranges::count(row, row[0]) == std::ssize(row);
}

// The lanes of a vector that is loaded from, or stored to, a list in that order.
Dimensions lanes_for(Dimensions order, int lane_bits, const Row& row, bool is_local) {
  order.resize(lane_bits);
  if (is_local) std::rotate(order.begin() + (row[0] == Base::C64 ? 1 : 0), order.end() - 1, order.end());
  return order;
}

class Cutter {
 public:
  Cutter(const Sweep& sweep, Row row, int lane_bits, const Target& target)
      : order_(sweep.order),
        far_(far_dimensions(sweep, row, target)),
        far_bits_(3 + target.choices.far_registers),
        splits_locally_(splits_locally(sweep, row, lane_bits)),
        final_lanes_(lanes_for(order_, lane_bits, row, splits_locally_)),
        rest_(sweep.actions),
        lanes_(lanes_for(first_dimensions(lane_bits), lane_bits, row, splits_locally_)),
        row_(std::move(row)) {}

  bool is_done() const { return rest_.empty() && lanes_ == final_lanes_; }

  // How many passes the rest would take.
  int count(int register_bits) const {
    Cutter rest = *this;
    int passes = 0;
    for (; !rest.is_done(); ++passes) rest.next(register_bits);
    return passes;
  }

  Pass next(int register_bits) {
    register_bits_ = register_bits;
    Pass pass{.lanes_in = lanes_, .row_in = row_, .splits_locally = splits_locally_};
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
    const auto is_far = [&](int each) { return has(far_, each); };
    if (is_far(dimension) && std::ranges::count_if(pass.registers, is_far) == far_bits_) return false;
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
  Dimensions far_;
  int far_bits_;  // the most of those in a pass
  bool splits_locally_;
  Dimensions final_lanes_;
  int register_bits_ = 0;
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

int fitting_register_bits(std::span<const Action> actions, const Row& row, const Target& target) {
  long vectors = std::max(vectors_in(row), 1L);
  for (const Action& action : actions) vectors = std::max(vectors, vectors_in(action.result()));
  return std::max(1,
                  static_cast<int>(std::bit_width<unsigned long>(target.vector_registers / 2 / vectors)) - 1);
}

std::optional<Pass> as_one_pass(const Sweep& sweep, const Row& row, int lane_bits, const Target& target) {
  const Dimensions lanes = first_dimensions(lane_bits);
  const Dimensions registers = without(sweep.order, lanes);
  long size = 0;
  for (const Action& action : sweep.actions) size += size_of(action) << registers.size() >> 1;
  if (sweep.actions.empty() || registers.empty() || size > kKernelSize ||
      std::ssize(registers) > fitting_register_bits(sweep.actions, row, target))
    return std::nullopt;
  return Pass{sweep.actions, registers, lanes, lanes, row, sweep.actions.back().result()};
}

std::vector<Pass> cut_into_passes(const Sweep& sweep, Row row, int lane_bits, const Target& target) {
  int bits = most_register_bits(sweep, row, target);
  Cutter cutter(sweep, std::move(row), lane_bits, target);
  std::vector<Pass> passes;
  do {
    // Passes are made as even as their number allows.
    while (bits > 2 && cutter.count(bits - 1) <= cutter.count(bits)) --bits;
    passes.push_back(cutter.next(bits));
  } while (!cutter.is_done());
  Pass& last = passes.back();
  for (int bit = 0; bit < lane_bits; ++bit)
    last.lane_flips |= has(sweep.flips, last.lanes_out[bit]) ? 1 << bit : 0;
  return passes;
}

}  // namespace tiezip::native
