#include "exec/native/pass_text.hpp"

#include <numeric>

#include <fmt/format.h>

#include "exec/native/position_text.hpp"

namespace tiezip::native {
namespace {

Index position_of(const Action& action) {
  Index position;
  for (int bit = 0; bit < std::ssize(action.position); ++bit) {
    const int dimension = action.position[bit];
    position.bits.resize(std::max<std::size_t>(position.bits.size(), dimension + 1), Index::kNone);
    position.bits[dimension] = bit;
    position.origin |= Mask{has(action.flips, dimension)} << bit;
  }
  return position;
}

long signed_stride(const Place& place, int dimension) {
  const long stride = place.strides[dimension];
  return (place.flips & stride) != 0 ? -stride : stride;
}

class PassWriter {
 public:
  PassWriter(Program& program, const PlacedPass& placed)
      : program_(program),
        placed_(placed),
        text_(program.lane_bits()),
        lanes_(placed.pass.lanes_in),
        registers_(placed.pass.registers),
        loops_(placed.loop),
        vectors_(std::size_t{1} << registers_.size()) {
    loops_.insert(loops_.end(), placed.block.begin(), placed.block.end());
  }

  NodeId write() {
    load();
    for (std::span<const Action> rest = placed_.pass.actions; !rest.empty(); rest = rest.subspan(1)) {
      const std::optional<int> across = rest[0].across;
      if (across && has(lanes_, *across)) trade(*across, least_needed_register(rest));
      perform(rest[0]);
    }
    restore_lanes();
    store();
    return program_.pass(text_.finish(static_cast<int>(placed_.loop.size())));
  }

 private:
  std::vector<long> loop_strides(const Place& place) const {
    return strides_over(loops_, [&](int dimension) { return signed_stride(place, dimension); });
  }

  std::string address(const Place& place, const Row& row, std::size_t atom, std::size_t vector, bool writes) {
    const long elements = std::accumulate(place.strides.begin(), place.strides.end(), long{text_.lanes()});
    const int array = program_.array(place.buffer, row, atom, elements);
    const std::string pointer = text_.pointer(row[atom], array, holds_list(place.buffer));
    Footprint footprint{
        array, writes, static_cast<long>(place.flips), loop_strides(place), {{text_.lanes(), 1}}};
    for (const int dimension : registers_) footprint.inner.push_back({2, signed_stride(place, dimension)});
    text_.touch(footprint);
    long offset = footprint.origin;
    for (std::size_t bit = 0; bit < registers_.size(); ++bit)
      offset += (vector >> bit & 1) * signed_stride(place, registers_[bit]);
    std::string& name = offsets_[{place.buffer, offset}];
    if (name.empty()) name = offset == 0 ? std::to_string(offset) : text_.number(offset);
    return fmt::format("{} + {} + {}", pointer, text_.cursor(loop_strides(place)), name);
  }

  static std::string_view suffix(const Place& place, Type atom) {
    return place.is_split && atom.is_in(kComplexFloats) ? "_split" : "";
  }

  void load() {
    const Row& row = placed_.pass.row_in;
    for (std::size_t vector = 0; vector < vectors_.size(); ++vector) {
      for (std::size_t atom = 0; atom < row.size(); ++atom) {
        const std::string from = address(placed_.from, row, atom, vector, false);
        vectors_[vector].push_back(
            text_.call(row[atom], fmt::format("load{}", suffix(placed_.from, row[atom])), {from}));
        if (placed_.prefetches)
          text_.statement(
              fmt::format("prefetch({} + {})", from, text_.cursor_leap(loop_strides(placed_.from))));
      }
    }
  }

  void store() {
    const Row& row = placed_.pass.row_out;
    std::vector<int> sources(text_.lanes());
    for (int lane = 0; lane < text_.lanes(); ++lane) sources[lane] = lane ^ placed_.pass.lane_flips;
    for (std::size_t vector = 0; vector < vectors_.size(); ++vector) {
      for (std::size_t atom = 0; atom < row.size(); ++atom) {
        const Name flipped = text_.shuffle(vectors_[vector][atom], vectors_[vector][atom], sources);
        text_.statement(fmt::format("{}::store{}<{}>({}, {})", class_of(row[atom]),
                                    suffix(placed_.to, row[atom]), placed_.streams,
                                    address(placed_.to, row, atom, vector, true), flipped));
      }
    }
    if (placed_.streams) text_.end_with("finish_streaming()");
  }

  // The register dimension that is exchanged across last. Of equals, one that belongs in the lanes.
  int least_needed_register(std::span<const Action> rest) const {
    return std::ranges::max(registers_, {}, [&](int dimension) {
      const auto use = std::ranges::find(rest, std::optional(dimension), &Action::across);
      return std::pair(use - rest.begin(), has(placed_.pass.lanes_out, dimension));
    });
  }

  void trade(int leaving, int entering) {
    Dimensions lanes = lanes_;
    lanes[place_of(lanes, leaving)] = entering;
    rearrange(place_of(registers_, entering), lanes);
  }

  void restore_lanes() {
    const Dimensions& wanted = placed_.pass.lanes_out;
    for (Dimensions missing = without(wanted, lanes_); missing.size() > 1; missing.pop_back()) {
      const int in_its_place = lanes_[place_of(wanted, missing.back())];
      trade(has(wanted, in_its_place) ? without(lanes_, wanted)[0] : in_its_place, missing.back());
    }
    if (lanes_ == wanted) return;
    const Dimensions missing = without(wanted, lanes_);
    rearrange(missing.empty() ? 0 : place_of(registers_, missing[0]), wanted);
  }

  // The one shuffle: new lanes, drawn from the old ones and one register dimension, whose place the rest
  // takes.
  void rearrange(int register_bit, const Dimensions& lanes) {
    Dimensions before = lanes_;
    before.push_back(registers_[register_bit]);
    Dimensions after = lanes;
    after.push_back(without(before, lanes)[0]);
    std::array<std::vector<int>, 2> sources;
    for (int index = 0; index < 2 * text_.lanes(); ++index) {
      int source = 0;
      for (std::size_t bit = 0; bit < after.size(); ++bit)
        source |= (index >> bit & 1) << place_of(before, after[bit]);
      sources[index / text_.lanes()].push_back(source);
    }
    for_pairs(register_bit, [&](std::size_t low, std::size_t high) {
      for (std::size_t atom = 0; atom < vectors_[low].size(); ++atom) {
        const Name a = vectors_[low][atom];
        const Name b = vectors_[high][atom];
        vectors_[low][atom] = text_.shuffle(a, b, sources[0]);
        vectors_[high][atom] = text_.shuffle(a, b, sources[1]);
      }
    });
    lanes_ = lanes;
    registers_[register_bit] = after.back();
  }

  template <class Visit>
  void for_pairs(int register_bit, Visit visit) const {
    for (std::size_t low = 0; low < vectors_.size(); ++low) {
      if ((low >> register_bit & 1) == 0) visit(low, low | std::size_t{1} << register_bit);
    }
  }

  void perform(const Action& action) {
    if (!action.across) {
      for (std::size_t vector = 0; vector < vectors_.size(); ++vector)
        vectors_[vector] = apply(action, vectors_[vector], vector);
      return;
    }
    for_pairs(place_of(registers_, *action.across), [&](std::size_t low, std::size_t high) {
      if (has(action.flips, *action.across)) std::swap(low, high);
      std::vector<Name> inputs = vectors_[low];
      inputs.insert(inputs.end(), vectors_[high].begin(), vectors_[high].end());
      const std::vector<Name> outputs = apply(action, inputs, low);
      vectors_[low].assign(outputs.begin(), outputs.begin() + std::ssize(outputs) / 2);
      vectors_[high].assign(outputs.begin() + std::ssize(outputs) / 2, outputs.end());
    });
  }

  std::vector<Name> apply(const Action& action, const std::vector<Name>& inputs, std::size_t vector) {
    return write_formula_at(program_, text_, *action.formula, inputs, position_of(action),
                            {lanes_, registers_, loops_, vector});
  }

  Program& program_;
  const PlacedPass& placed_;
  KernelText text_;
  Dimensions lanes_;
  Dimensions registers_;
  Dimensions loops_;
  std::vector<std::vector<Name>> vectors_;  // the atoms at each setting of the register dimensions
  std::map<std::pair<Buffer, long>, std::string> offsets_;
};

}  // namespace

NodeId write_pass(Program& program, const PlacedPass& placed) { return PassWriter(program, placed).write(); }

}  // namespace tiezip::native
