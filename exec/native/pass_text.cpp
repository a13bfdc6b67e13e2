#include "exec/native/pass_text.hpp"

#include <numeric>

#include <fmt/format.h>

#include "exec/native/formula_text.hpp"

namespace tiezip::native {
namespace {

// A table of roots that would be too large is the product of one over this many of the loops' dimensions,
// with the lanes, and one over the rest, without them.
constexpr std::size_t kFineBits = 3;

// What a dimension adds to an action's position.
std::uint64_t weight(const Action& action, int dimension) {
  return has(action.position, dimension) ? std::uint64_t{1} << place_of(action.position, dimension) : 0;
}

// The sum for those of `dimensions` whose bit in `index` is set.
std::uint64_t weight(const Action& action, const Dimensions& dimensions, std::size_t index) {
  std::uint64_t sum = 0;
  for (std::size_t bit = 0; bit < dimensions.size(); ++bit)
    sum += (index >> bit & 1) * weight(action, dimensions[bit]);
  return sum;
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
  template <class Stride>
  std::vector<long> over_loops(Stride stride) const {
    std::vector<long> strides(loops_.size());
    std::ranges::transform(loops_, strides.begin(), stride);
    return strides;
  }

  std::vector<long> loop_strides(const Place& place) const {
    return over_loops([&](int dimension) { return place.strides[dimension]; });
  }

  std::string address(const Place& place, const Row& row, std::size_t atom, std::size_t vector) {
    const long elements = std::accumulate(place.strides.begin(), place.strides.end(), long{text_.lanes()});
    const int array = program_.array(place.buffer, row, atom, elements);
    const std::string pointer = text_.pointer(row[atom], array, holds_list(place.buffer));
    long offset = 0;
    for (std::size_t bit = 0; bit < registers_.size(); ++bit)
      offset += (vector >> bit & 1) * place.strides[registers_[bit]];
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
        const std::string from = address(placed_.from, row, atom, vector);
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
    for (std::size_t vector = 0; vector < vectors_.size(); ++vector) {
      for (std::size_t atom = 0; atom < row.size(); ++atom) {
        text_.statement(fmt::format("{}::store{}<{}>({}, {})", class_of(row[atom]),
                                    suffix(placed_.to, row[atom]), placed_.streams,
                                    address(placed_.to, row, atom, vector), vectors_[vector][atom]));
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
        vectors_[vector] = write_formula(text_, *action.formula, vectors_[vector], positions(action, vector));
      return;
    }
    for_pairs(place_of(registers_, *action.across), [&](std::size_t low, std::size_t high) {
      std::vector<Name> inputs = vectors_[low];
      inputs.insert(inputs.end(), vectors_[high].begin(), vectors_[high].end());
      const std::vector<Name> outputs = write_formula(text_, *action.formula, inputs, positions(action, low));
      vectors_[low].assign(outputs.begin(), outputs.begin() + std::ssize(outputs) / 2);
      vectors_[high].assign(outputs.begin() + std::ssize(outputs) / 2, outputs.end());
    });
  }

  Positions positions(const Action& action, std::size_t vector) {
    Positions positions{.counter = action.position.size() < 32 ? Base::I32 : Base::I64};
    for (int lane = 0; lane < text_.lanes(); ++lane)
      positions.known.push_back(weight(action, lanes_, lane) + weight(action, registers_, vector));
    if (without(loops_, action.position) == loops_) return positions;
    positions.moving = [this, &action] {
      return text_.cursor(over_loops([&](int dimension) { return weight(action, dimension); }));
    };
    positions.multiplier = [this, &action, vector](const Factor& factor) {
      return multiplier(action, vector, factor);
    };
    return positions;
  }

  Name multiplier(const Action& action, std::size_t vector, const Factor& factor) {
    const auto is_idle = [&](int dimension) { return factor.turn * weight(action, dimension) == 0; };
    // A complex quarter turn is free, so it needs no entries.
    Dimensions entries;
    std::size_t entry = 0;
    Turn quarters = 0;
    for (std::size_t bit = 0; bit < registers_.size(); ++bit) {
      const Turn turn = factor.turn * weight(action, registers_[bit]);
      if (turn == 0 || (factor.type.is_in(kComplexFloats) && turn % kQuarterTurn == 0)) {
        quarters += (vector >> bit & 1) * turn;
      } else {
        entry |= (vector >> bit & 1) << entries.size();
        entries.push_back(registers_[bit]);
      }
    }
    const Dimensions lanes = std::ranges::all_of(lanes_, is_idle) ? Dimensions() : lanes_;
    Dimensions fine = loops_;
    std::erase_if(fine, is_idle);
    Dimensions coarse;
    const long bytes = atom_bytes(factor.type) << (lanes.size() + registers_.size() + fine.size());
    if (bytes > largest_table(factor.type) && fine.size() > kFineBits) {
      coarse.assign(fine.begin() + kFineBits, fine.end());
      fine.resize(kFineBits);
    }
    Name name = look_up(action, factor, lanes, entries, entry, fine);
    if (!coarse.empty()) {
      const Factor unit{factor.type, number(factor.type, Rational(1)), factor.turn};
      name = text_.call(factor.type, "scale", {name, look_up(action, unit, {}, {}, 0, coarse)});
    }
    for (; quarters != 0; quarters -= kQuarterTurn) name = text_.call(factor.type, "times_minus_i", {name});
    return name;
  }

  // A modular product costs more than a complex one, so its table may be larger.
  long largest_table(Type type) const {
    return type.is_in(Base::Mod) ? 16 * program_.target().second_cache_bytes
                                 : 2 * program_.target().first_cache_bytes;
  }

  // An entry of the table over some dimensions, which is laid out in the order in which it is read.
  Name look_up(const Action& action, const Factor& factor, const Dimensions& lanes, const Dimensions& entries,
               std::size_t entry, const Dimensions& rows) {
    std::vector<Turn> turns;
    for (const Dimensions* part : {&lanes, &entries, &rows}) {
      for (const int dimension : *part) turns.push_back(factor.turn * weight(action, dimension));
    }
    const std::string table =
        text_.pointer(factor.type, program_.table(factor, turns, 1 << lanes.size()), false);
    const std::string row = text_.cursor(over_loops(
        [&](int dimension) { return has(rows, dimension) ? 1L << place_of(rows, dimension) : 0; }));
    const char* load = lanes.empty() ? "load_one" : factor.type.is_in(kComplexFloats) ? "load_split" : "load";
    return text_.call(factor.type, load,
                      {fmt::format("{} + {} * {} + {}", table, row, 1 << (lanes.size() + entries.size()),
                                   entry << lanes.size())});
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
