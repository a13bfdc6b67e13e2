#include "exec/cube/pieces.hpp"

#include "exec/plan/editing.hpp"

namespace tiezip::cube {

Pieces whole(std::size_t store, std::size_t part, int level) {
  return {{store, part, natural(level), natural(level)}};
}

Pieces viewed(const Pieces& column, const View& view) {
  Pieces seen;
  for (const Piece& piece : column) {
    const Label free = piece.place.hull().free;
    Label astray = (view.origin ^ piece.place.origin) & ~free;
    Piece next{piece.store, piece.part, {}, {piece.source(extract(view.origin, free))}};
    for (std::size_t bit = 0; bit < view.bits.size(); ++bit) {
      const Label read = view.bits[bit] == View::kRepeat ? 0 : Label{1} << view.bits[bit];
      if ((read & ~free) == 0) {
        next.place.steps.push_back(Label{1} << bit);
        next.source.steps.push_back(piece.source.offset(extract(read, free)));
      } else if ((astray & read) != 0) {
        next.place.origin |= Label{1} << bit;
        astray ^= read;
      }
    }
    if (astray == 0) seen.push_back(std::move(next));
  }
  return seen;
}

Pieces joined(const Pieces& low, const Pieces& high, int bit) {
  Pieces both = low;
  both.insert(both.end(), high.begin(), high.end());
  for (std::size_t i = 0; i < both.size(); ++i) {
    Affine& place = both[i].place;
    place.origin = index_with_gap(place.origin, bit) | static_cast<Label>(i >= low.size()) << bit;
    for (Label& step : place.steps) step = index_with_gap(step, bit);
  }
  return both;
}

Affine placement_around(const Piece& piece, const Affine& nodes, int level, int dimensions, Label apart) {
  Affine placement{nodes.origin, std::vector<Label>(level)};
  for (int i = 0; i < nodes.level(); ++i)
    placement.steps[std::countr_zero(piece.place.steps[i])] = nodes.steps[i];
  const Label fixed = ~piece.place.hull().free;
  const auto pair_off = [&](Label allowed_bits, Label allowed_room) {
    Label bits = placement.local_bits() & allowed_bits;
    Label room = low_bits(dimensions) & ~placement.hull().free & allowed_room;
    while (std::popcount(bits) > std::popcount(room)) bits &= bits - 1;
    for (; bits != 0; bits &= bits - 1, room &= room - 1) {
      const Label bit = lowest_bit(bits);
      const Label dimension = placement.steps[std::countr_zero(bit)] = lowest_bit(room);
      if ((bit & fixed) == 0) placement.origin &= ~dimension;
      if ((bit & piece.place.origin) != 0) placement.origin ^= dimension;
    }
  };
  constexpr Label kAny = ~Label{0};
  pair_off(fixed, apart);
  pair_off(kAny, apart);
  pair_off(kAny, kAny);
  return placement;
}

Affine straightened(Affine placement) {
  Label room = placement.hull().free;
  placement.origin &= ~room;
  for (Label& step : placement.steps) {
    if (step == 0) continue;
    step = lowest_bit(room);
    room ^= step;
  }
  return placement;
}

}  // namespace tiezip::cube
