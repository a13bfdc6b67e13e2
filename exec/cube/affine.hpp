#pragma once

#include <vector>

#include "exec/cube/labels.hpp"

namespace tiezip::cube {

// The labels that differ from `corner` in the bits of `free` alone.
struct Subcube {
  Label corner = 0;
  Label free = 0;

  bool meets(Subcube other) const { return ((corner ^ other.corner) & ~(free | other.free)) == 0; }
};

// A map from indices to labels, in which setting bit b of the index flips the bits steps[b] of the label.
// As a list's placement it gives the node of each element. A bit whose step is 0 is then local: it tells
// apart elements on one node.
struct Affine {
  Label origin = 0;
  std::vector<Label> steps;

  int level() const { return static_cast<int>(steps.size()); }
  std::size_t size() const { return std::size_t{1} << steps.size(); }
  Label operator()(Label index) const { return origin ^ offset(index); }
  Label offset(Label index) const {
    Label flipped = 0;
    for (; index != 0; index &= index - 1) flipped ^= steps[std::countr_zero(index)];
    return flipped;
  }
  // This after `inner`.
  Affine of(const Affine& inner) const;
  Label local_bits() const;
  Subcube hull() const;

  // Calls `visit` with the label of each index in turn.
  void for_each(auto visit) const {
    Label label = origin;
    visit(label);
    for (Label index = 1; index < size(); ++index) visit(label ^= offset(index ^ (index - 1)));
  }

  friend auto operator<=>(const Affine&, const Affine&) = default;
};

// Counts through the labels of a subcube.
Affine spread(Label free, Label corner = 0);

// A list in natural order: on the first nodes if it is shorter than the cube, in equal runs if it is longer.
Affine natural(int level, int dimensions);
inline Affine natural(int level) { return natural(level, level); }

}  // namespace tiezip::cube
