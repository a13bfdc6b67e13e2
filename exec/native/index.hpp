#pragma once

#include "exec/native/sweep.hpp"

namespace tiezip::native {

// A number for each setting of some dimensions: `origin`, with one bit complemented for each that is set.
struct Index {
  static constexpr int kNone = View::kRepeat;
  std::vector<int> bits;  // by dimension; distinct, but for kNone, which those past the end have too
  Mask origin = 0;

  // Numbers the settings of `dimensions`, out of `count`, in their order.
  static Index packed(int count, Mask dimensions);
  static Index natural(int count) { return packed(count, ~Mask{0}); }

  int bit(int dimension) const { return dimension < std::ssize(bits) ? bits[dimension] : kNone; }
  Mask used() const;        // the bits that change
  Mask dimensions() const;  // that change them
  long stride(int dimension) const;
  std::vector<long> strides(const Dimensions& dimensions) const;
  // The sum of the strides of those of `dimensions` whose bit in `setting` is set.
  long offset(const Dimensions& dimensions, std::size_t setting) const;

  // This number, where the dimensions are set as the bits of `inner`.
  Index at(const Index& inner) const;
  // With one dimension fixed, and taken out.
  Index half(int dimension, bool side) const;

  friend auto operator<=>(const Index&, const Index&) = default;
};

template <class Stride>
std::vector<long> strides_over(const Dimensions& dimensions, Stride stride) {
  std::vector<long> strides(dimensions.size());
  std::ranges::transform(dimensions, strides.begin(), stride);
  return strides;
}

}  // namespace tiezip::native
