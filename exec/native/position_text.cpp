#include "exec/native/position_text.hpp"

#include <fmt/format.h>

namespace tiezip::native {
namespace {

// A table of roots that would be too large is the product of one over this many of the loops' dimensions,
// with the lanes, and one over the rest, without them.
constexpr std::size_t kFineBits = 3;

class PositionWriter {
 public:
  PositionWriter(Program& program, KernelText& text, const Index& position, const Tiling& tiling)
      : program_(program),
        text_(text),
        position_(position),
        lanes_(tiling.lanes),
        registers_(tiling.registers),
        loops_(tiling.loops),
        vector_(tiling.vector) {}

  Positions positions() {
    Positions positions{.counter = (position_.origin | position_.used()) >> 31 == 0 ? Base::I32 : Base::I64};
    const long first = static_cast<long>(position_.origin) + position_.offset(registers_, vector_);
    for (int lane = 0; lane < text_.lanes(); ++lane)
      positions.known.push_back(first + position_.offset(lanes_, lane));
    if (std::ranges::all_of(loops_, [&](int dimension) { return weight(dimension) == 0; })) return positions;
    positions.moving = [this] { return text_.cursor(position_.strides(loops_)); };
    positions.multiplier = [this](const Factor& factor) { return multiplier(factor); };
    return positions;
  }

 private:
  // What a dimension adds to the position, modulo 2^64.
  std::uint64_t weight(int dimension) const { return position_.stride(dimension); }

  Name multiplier(const Factor& factor) {
    const auto is_idle = [&](int dimension) { return factor.turn * weight(dimension) == 0; };
    // A complex quarter turn is free, so it needs no entries.
    Dimensions entries;
    std::size_t entry = 0;
    Turn quarters = 0;
    for (std::size_t bit = 0; bit < registers_.size(); ++bit) {
      const Turn turn = factor.turn * weight(registers_[bit]);
      if (turn == 0 || (factor.type.is_in(kComplexFloats) && turn % kQuarterTurn == 0)) {
        quarters += (vector_ >> bit & 1) * turn;
      } else {
        entry |= (vector_ >> bit & 1) << entries.size();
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
    const Factor from_origin{factor.type, factor.at(position_.origin), factor.turn};
    Name name = look_up(from_origin, lanes, entries, entry, fine);
    if (!coarse.empty()) {
      const Factor unit{factor.type, number(factor.type, Rational(1)), factor.turn};
      name = text_.call(factor.type, "scale", {name, look_up(unit, {}, {}, 0, coarse)});
    }
    for (; quarters != 0; quarters -= kQuarterTurn) name = text_.call(factor.type, "times_minus_i", {name});
    return name;
  }

  // A modular product costs more than a complex one, so its table may be larger.
  long largest_table(Type type) const {
    const Target& target = program_.target();
    return scaled(type.is_in(Base::Mod) ? 16 * target.second_cache_bytes : 2 * target.first_cache_bytes,
                  target.choices.table);
  }

  // An entry of the table over some dimensions, which is laid out in the order in which it is read.
  Name look_up(const Factor& factor, const Dimensions& lanes, const Dimensions& entries, std::size_t entry,
               const Dimensions& rows) {
    std::vector<Turn> turns;
    for (const Dimensions* part : {&lanes, &entries, &rows}) {
      for (const int dimension : *part) turns.push_back(factor.turn * weight(dimension));
    }
    const std::string table =
        text_.pointer(factor.type, program_.table(text_, factor, turns, 1 << lanes.size()), false);
    const std::string row = text_.cursor(strides_over(
        loops_, [&](int dimension) { return has(rows, dimension) ? 1L << place_of(rows, dimension) : 0; }));
    const char* load = lanes.empty() ? "load_one" : factor.type.is_in(kComplexFloats) ? "load_split" : "load";
    const Name base =
        text_.value(fmt::format("anchor({} + {} * {})", table, row, 1 << (lanes.size() + entries.size())));
    return text_.call(factor.type, load, {fmt::format("{} + {}", base, entry << lanes.size())});
  }

  Program& program_;
  KernelText& text_;
  const Index& position_;
  const Dimensions& lanes_;
  const Dimensions& registers_;
  const Dimensions& loops_;
  std::size_t vector_;
};

}  // namespace

std::vector<Name> write_formula_at(Program& program, KernelText& text, const Formula& formula,
                                   const std::vector<Name>& inputs, const Index& position,
                                   const Tiling& tiling, Liberties liberties) {
  PositionWriter writer(program, text, position, tiling);
  return write_formula(text, formula, inputs, writer.positions(), liberties);
}

}  // namespace tiezip::native
