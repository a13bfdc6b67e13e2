#pragma once

#include "rewriter/numbers/integer.hpp"

namespace tiezip {

// An exact fraction in lowest terms, with a positive denominator. Division by 0 gives 0.
class Rational {
 public:
  Rational() = default;
  Rational(Integer whole) : numerator_(std::move(whole)) {}
  Rational(std::integral auto whole) : numerator_(whole) {}
  Rational(const Integer& numerator, const Integer& denominator);

  // Exact; 0 for NaN and the infinities.
  static Rational from_double(double value);

  const Integer& numerator() const { return numerator_; }
  const Integer& denominator() const { return denominator_; }
  bool is_zero() const { return numerator_.is_zero(); }
  bool is_integer() const { return denominator_ == 1; }
  int sign() const { return numerator_.sign(); }
  Integer floor() const { return floor_divide(numerator_, denominator_); }
  Integer truncate() const { return sign() < 0 ? -(-*this).floor() : floor(); }
  // The nearest float or double, ties to even.
  template <std::floating_point T>
  T round_to() const;
  std::string to_string() const;
  std::size_t hash() const { return numerator_.hash() * 31 + denominator_.hash(); }

  friend Rational operator+(const Rational& a, const Rational& b);
  friend Rational operator*(const Rational& a, const Rational& b);
  friend Rational operator/(const Rational& a, const Rational& b);
  friend Rational operator-(const Rational& a, const Rational& b) { return a + -b; }
  friend Rational operator-(Rational a) {
    a.numerator_ = -a.numerator_;
    return a;
  }
  friend bool operator==(const Rational& a, const Rational& b) = default;
  friend std::strong_ordering operator<=>(const Rational& a, const Rational& b) {
    return a.numerator_ * b.denominator_ <=> b.numerator_ * a.denominator_;
  }
  friend Rational floor_divide(const Rational& a, const Rational& b) { return (a / b).floor(); }
  friend Rational floor_modulo(const Rational& a, const Rational& b) { return a - floor_divide(a, b) * b; }
  friend Rational abs(const Rational& a) { return a.sign() < 0 ? -a : a; }

 private:
  Integer numerator_;
  Integer denominator_ = 1;
};

}  // namespace tiezip
