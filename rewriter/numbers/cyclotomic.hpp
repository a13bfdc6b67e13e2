#pragma once

#include <complex>
#include <span>
#include <vector>

#include "rewriter/numbers/rational.hpp"

namespace tiezip {

// An exact complex number: a rational combination of roots of unity whose orders are powers of two.
// Each has one form, so == decides equality. Division by 0 gives 0.
class Cyclotomic {
 public:
  // coefficient * exp(-2 pi i angle / 2^64). Angles are below half a turn, where the roots are independent.
  struct Summand {
    std::uint64_t angle = 0;
    Rational coefficient;
    friend bool operator==(const Summand&, const Summand&) = default;
  };
  static constexpr std::uint64_t kHalfTurn = std::uint64_t{1} << 63;
  static constexpr std::uint64_t kQuarterTurn = kHalfTurn / 2;

  Cyclotomic() = default;
  Cyclotomic(const Rational& real, const Rational& imaginary = {});
  // w^power, where w = exp(-2 pi i / 2^order_level).
  static Cyclotomic root(int order_level, std::uint64_t power);

  // By rising angle, none with coefficient 0.
  std::span<const Summand> summands() const { return summands_; }
  bool is_zero() const { return summands_.empty(); }
  // The real and imaginary parts, if both are rational.
  std::optional<std::pair<Rational, Rational>> rational_parts() const;
  std::complex<double> approximate() const;
  std::size_t hash() const;

  friend Cyclotomic operator+(const Cyclotomic& a, const Cyclotomic& b);
  friend Cyclotomic operator*(const Cyclotomic& a, const Cyclotomic& b);
  friend Cyclotomic operator/(const Cyclotomic& a, const Cyclotomic& b) { return a * b.inverse(); }
  friend Cyclotomic operator-(const Cyclotomic& a, const Cyclotomic& b) { return a + -b; }
  friend Cyclotomic operator-(Cyclotomic a);
  friend bool operator==(const Cyclotomic&, const Cyclotomic&) = default;
  friend Cyclotomic conj(const Cyclotomic& a);
  friend Cyclotomic real(const Cyclotomic& a) { return (a + conj(a)) * Cyclotomic(Rational(1, 2)); }
  friend Cyclotomic imag(const Cyclotomic& a) { return (a - conj(a)) * Cyclotomic(0, Rational(-1, 2)); }
  // Throws Error unless the result is rational.
  friend Cyclotomic abs(const Cyclotomic& a);

 private:
  static Cyclotomic sum_of(std::vector<Summand> summands);
  Cyclotomic inverse() const;

  std::vector<Summand> summands_;
};

}  // namespace tiezip
