#include "exec/native/position_text.hpp"

#include <fmt/format.h>

#include "exec/plan/editing.hpp"

namespace tiezip::native {
namespace {

// A table of roots that would be too large is the product of one over this many of the loops' dimensions,
// with the lanes, and one over the rest, without them.
constexpr std::size_t kFineBits = 3;

// Reads tables of twiddles, each laid out in the order in which it is read.
class TableReader {
 public:
  TableReader(Program& program, KernelText& text, const Tiling& tiling)
      : program_(program), text_(text), tiling_(tiling) {}

  // One of some twiddles that share a table. None turns with a register dimension.
  Name read(std::vector<Twiddle> twiddles, std::size_t which) {
    const Type type = twiddles[0].constant.type;
    const auto is_idle = [&](int dimension) {
      return std::ranges::none_of(twiddles,
                                  [&](const Twiddle& each) { return each.turns.contains(dimension); });
    };
    const Dimensions lanes = std::ranges::all_of(tiling_.lanes, is_idle) ? Dimensions() : tiling_.lanes;
    Dimensions fine = tiling_.loops;
    std::erase_if(fine, is_idle);
    const long bytes = atom_bytes(type) << (lanes.size() + tiling_.registers.size() + fine.size());
    if (bytes <= largest_table(type) || fine.size() <= kFineBits)
      return look_up(twiddles, which, lanes, fine);
    const Dimensions coarse(fine.begin() + kFineBits, fine.end());
    fine.resize(kFineBits);
    const Name near = look_up(twiddles, which, lanes, fine);
    for (Twiddle& twiddle : twiddles) twiddle.constant = Factor::root(type, 0);
    return text_.call(type, "scale", {near, look_up(twiddles, which, {}, coarse)});
  }

 private:
  // A modular product costs more than a complex one, so its table may be larger.
  long largest_table(Type type) const {
    const Target& target = program_.target();
    return scaled(type.is_in(Base::Mod) ? 2 * target.second_cache_bytes : 2 * target.first_cache_bytes,
                  target.choices.table);
  }

  Name look_up(const std::vector<Twiddle>& twiddles, std::size_t which, const Dimensions& lanes,
               const Dimensions& rows) {
    const Type type = twiddles[0].constant.type;
    std::vector<Series> distinct;
    std::vector<std::size_t> places;
    for (const Twiddle& twiddle : twiddles) {
      Series series{twiddle.constant};
      for (const Dimensions* part : {&lanes, &rows}) {
        for (const int dimension : *part)
          series.turns.push_back(twiddle.turns.contains(dimension) ? twiddle.turns.at(dimension) : 0);
      }
      places.push_back(place_in(distinct, series));
    }
    const std::string table = text_.pointer(type, program_.table(text_, distinct, 1 << lanes.size()), false);
    const std::string row = text_.cursor(strides_over(tiling_.loops, [&](int dimension) {
      return has(rows, dimension) ? 1L << place_of(rows, dimension) : 0;
    }));
    const char* load = lanes.empty() ? "load_one" : type.is_in(kComplexFloats) ? "load_split" : "load";
    const Name base =
        text_.value(fmt::format("anchor({} + {} * {})", table, row, distinct.size() << lanes.size()));
    return text_.call(type, load, {fmt::format("{} + {}", base, places[which] << lanes.size())});
  }

  Program& program_;
  KernelText& text_;
  const Tiling& tiling_;
};

class PositionWriter {
 public:
  PositionWriter(Program& program, KernelText& text, const Index& position, const Tiling& tiling)
      : tables_(program, text, tiling), text_(text), position_(position), tiling_(tiling) {}

  Positions positions() {
    Positions positions{.counter = (position_.origin | position_.used()) >> 31 == 0 ? Base::I32 : Base::I64};
    const long first =
        static_cast<long>(position_.origin) + position_.offset(tiling_.registers, tiling_.vector);
    for (int lane = 0; lane < text_.lanes(); ++lane)
      positions.known.push_back(first + position_.offset(tiling_.lanes, lane));
    if (std::ranges::all_of(tiling_.loops, [&](int dimension) { return weight(dimension) == 0; }))
      return positions;
    positions.moving = [this] { return text_.cursor(position_.strides(tiling_.loops)); };
    positions.multiplier = [this](const Factor& factor) { return multiplier(factor); };
    return positions;
  }

 private:
  // What a dimension adds to the position, modulo 2^64.
  std::uint64_t weight(int dimension) const { return position_.stride(dimension); }

  Name multiplier(const Factor& factor) {
    std::vector<Twiddle> entries = {{{factor.type, factor.coefficient, factor.turn * position_.origin}}};
    for (const Dimensions* part : {&tiling_.lanes, &tiling_.loops}) {
      for (const int dimension : *part) entries[0].turn_by(dimension, factor.turn * weight(dimension));
    }
    // A complex quarter turn is free, so it needs no entries.
    std::size_t entry = 0;
    Turn quarters = 0;
    for (std::size_t bit = 0; bit < tiling_.registers.size(); ++bit) {
      const Turn turn = factor.turn * weight(tiling_.registers[bit]);
      const std::size_t side = tiling_.vector >> bit & 1;
      if (turn == 0 || (factor.type.is_in(kComplexFloats) && turn % kQuarterTurn == 0)) {
        quarters += side * turn;
        continue;
      }
      entry += side * entries.size();
      for (Twiddle twiddle : std::vector(entries)) {
        twiddle.constant.turn += turn;
        entries.push_back(twiddle);
      }
    }
    Name name = tables_.read(entries, entry);
    for (; quarters != 0; quarters -= kQuarterTurn) name = text_.call(factor.type, "times_minus_i", {name});
    return name;
  }

  TableReader tables_;
  KernelText& text_;
  const Index& position_;
  const Tiling& tiling_;
};

}  // namespace

void Twiddle::turn_by(int dimension, Turn turn) {
  turns[dimension] += turn;
  if (turns[dimension] == 0) turns.erase(dimension);
}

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

Name write_twiddled(Program& program, KernelText& text, const Name& name,
                    const std::vector<Twiddle>& twiddles, const Tiling& tiling, Liberties liberties) {
  const Twiddle& own = twiddles[tiling.vector];
  if (own.turns.empty()) return write_product(text, name, own.constant, liberties);
  std::vector<Twiddle> turning;
  std::ranges::copy_if(twiddles, std::back_inserter(turning),
                       [](const Twiddle& each) { return !each.turns.empty(); });
  const Name multiplier =
      TableReader(program, text, tiling).read(turning, std::ranges::find(turning, own) - turning.begin());
  return write_product(text, own.constant.type, name, multiplier, liberties);
}

std::vector<Name> write_formula_at(Program& program, KernelText& text, const Formula& formula,
                                   const std::vector<Name>& inputs, const Index& position,
                                   const Tiling& tiling, Liberties liberties) {
  PositionWriter writer(program, text, position, tiling);
  return write_formula(text, formula, inputs, writer.positions(), liberties);
}

}  // namespace tiezip::native
