#include "rewriter/numbers/rational.hpp"

#include <algorithm>
#include <cmath>

namespace tiezip {
namespace {

Rational power_of_two(std::int64_t exponent) {
  const Integer magnitude = shift_left(Integer(1), std::abs(exponent));
  return exponent < 0 ? Rational(1, magnitude) : Rational(magnitude);
}

}  // namespace

Rational::Rational(const Integer& numerator, const Integer& denominator) {
  if (denominator.is_zero()) return;
  const Integer common = gcd(numerator, denominator) * denominator.sign();
  numerator_ = floor_divide(numerator, common);
  denominator_ = floor_divide(denominator, common);
}

Rational Rational::from_double(double value) {
  if (!std::isfinite(value)) return {};
  constexpr int kDigits = std::numeric_limits<double>::digits;
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return Integer::from_double(std::ldexp(fraction, kDigits)) * power_of_two(exponent - kDigits);
}

template <std::floating_point T>
T Rational::round_to() const {
  using Limits = std::numeric_limits<T>;
  if (const auto small = numerator_.to_int64(); small && is_integer()) return static_cast<T>(*small);
  const Rational magnitude = abs(*this);
  auto exponent = static_cast<std::int64_t>(numerator_.bit_length() - denominator_.bit_length());
  if (magnitude >= power_of_two(exponent)) ++exponent;
  const std::int64_t last_place = std::max<std::int64_t>(exponent, Limits::min_exponent) - Limits::digits;
  const Rational raised = magnitude / power_of_two(last_place) + Rational(1, 2);
  std::uint64_t digits = raised.floor().low_bits();
  if (raised.is_integer()) digits &= ~std::uint64_t{1};
  return static_cast<T>(sign()) * std::ldexp(static_cast<T>(digits), static_cast<int>(last_place));
}
template float Rational::round_to<float>() const;
template double Rational::round_to<double>() const;

std::string Rational::to_string() const {
  return is_integer() ? numerator_.to_string() : numerator_.to_string() + "/" + denominator_.to_string();
}

// These cancel before they multiply (Knuth, volume 2, 4.5.1). With one short operand each gcd then takes
// linear time, where that of the whole result would take many times a product's.
Rational operator+(const Rational& a, const Rational& b) {
  if (a.is_integer() && b.is_integer()) return a.numerator_ + b.numerator_;
  const Integer shared = gcd(a.denominator_, b.denominator_);
  const Integer own = floor_divide(a.denominator_, shared);
  const Integer total = a.numerator_ * floor_divide(b.denominator_, shared) + b.numerator_ * own;
  const Integer common = gcd(total, shared);
  Rational sum = floor_divide(total, common);
  sum.denominator_ = own * floor_divide(b.denominator_, common);
  return sum;
}

Rational operator*(const Rational& a, const Rational& b) {
  if (a.is_integer() && b.is_integer()) return a.numerator_ * b.numerator_;
  const Rational one(a.numerator_, b.denominator_);
  const Rational other(b.numerator_, a.denominator_);
  Rational product = one.numerator_ * other.numerator_;
  product.denominator_ = one.denominator_ * other.denominator_;
  return product;
}

Rational operator/(const Rational& a, const Rational& b) {
  if (b.is_zero()) return {};
  Rational inverse = b.denominator_ * b.sign();
  inverse.denominator_ = abs(b.numerator_);
  return a * inverse;
}

}  // namespace tiezip
