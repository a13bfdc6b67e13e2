#include "exec/native/index.hpp"

namespace tiezip::native {
namespace {

Mask mask_of(int bit) { return bit == Index::kNone ? 0 : Mask{1} << bit; }

}  // namespace

Index Index::packed(int count, Mask dimensions) {
  Index index;
  for (int dimension = 0, next = 0; dimension < count; ++dimension)
    index.bits.push_back(has(dimensions, dimension) ? next++ : kNone);
  return index;
}

Mask Index::used() const {
  Mask mask = 0;
  for (const int bit : bits) mask |= mask_of(bit);
  return mask;
}

Mask Index::dimensions() const {
  Mask mask = 0;
  for (std::size_t dimension = 0; dimension < bits.size(); ++dimension)
    mask |= Mask{bits[dimension] != kNone} << dimension;
  return mask;
}

long Index::stride(int dimension) const {
  const Mask mask = mask_of(bit(dimension));
  return static_cast<long>((origin ^ mask) - origin);
}

std::vector<long> Index::strides(const Dimensions& dimensions) const {
  return strides_over(dimensions, [&](int dimension) { return stride(dimension); });
}

long Index::offset(const Dimensions& dimensions, std::size_t setting) const {
  long sum = 0;
  for (int i = 0; i < std::ssize(dimensions); ++i) sum += has(setting, i) ? stride(dimensions[i]) : 0;
  return sum;
}

Index Index::at(const Index& inner) const {
  Index whole{{}, origin};
  for (const int dimension : inner.bits) whole.bits.push_back(dimension == kNone ? kNone : bit(dimension));
  for (int dimension = 0; dimension < std::ssize(bits); ++dimension)
    whole.origin ^= has(inner.origin, dimension) ? mask_of(bits[dimension]) : 0;
  return whole;
}

Index Index::half(int dimension, bool side) const {
  Index rest{bits, side ? origin ^ mask_of(bits[dimension]) : origin};
  rest.bits.erase(rest.bits.begin() + dimension);
  return rest;
}

}  // namespace tiezip::native
