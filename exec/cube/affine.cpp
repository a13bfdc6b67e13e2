#include "exec/cube/affine.hpp"

#include <algorithm>

namespace tiezip::cube {

Affine Affine::of(const Affine& inner) const {
  Affine both{(*this)(inner.origin), inner.steps};
  for (Label& step : both.steps) step = offset(step);
  return both;
}

Label Affine::local_bits() const {
  Label bits = 0;
  for (int bit = 0; bit < level(); ++bit) bits |= static_cast<Label>(steps[bit] == 0) << bit;
  return bits;
}

Subcube Affine::hull() const {
  Label free = 0;
  for (const Label step : steps) free |= step;
  return {origin, free};
}

Affine spread(Label free, Label corner) {
  Affine labels{corner};
  labels.steps.reserve(std::popcount(free));
  for (; free != 0; free &= free - 1) labels.steps.push_back(lowest_bit(free));
  return labels;
}

Affine natural(int level, int dimensions) {
  Affine placement = spread(low_bits(std::min(level, dimensions)));
  placement.steps.insert(placement.steps.begin(), level - placement.level(), 0);
  return placement;
}

}  // namespace tiezip::cube
