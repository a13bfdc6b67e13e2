#pragma once

#include "exec/cube/affine.hpp"
#include "exec/plan/plan.hpp"

namespace tiezip::cube {

// Elements of a column that come from one part of one store. Both maps count through them.
struct Piece {
  std::size_t store = 0;
  std::size_t part = 0;
  Affine place;   // the index in the column, in rising order
  Affine source;  // the index in the store
  friend auto operator<=>(const Piece&, const Piece&) = default;
};

// A column that views and joins have made, with nothing moved yet.
using Pieces = std::vector<Piece>;

Pieces whole(std::size_t store, std::size_t part, int level);
Pieces viewed(const Pieces& column, const View& view);
Pieces joined(const Pieces& low, const Pieces& high, int bit);

// A placement of a whole column, on as many of the cube's dimensions as it can use, that suits a piece which
// is on `nodes`. The other pieces are across the dimensions in `apart`.
Affine placement_around(const Piece& piece, const Affine& nodes, int level, int dimensions, Label apart);

// The placement on the same nodes in which they hold the elements in order.
Affine straightened(Affine placement);

}  // namespace tiezip::cube
