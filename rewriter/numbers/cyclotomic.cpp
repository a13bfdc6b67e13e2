#include "rewriter/numbers/cyclotomic.hpp"

#include <algorithm>
#include <numbers>

#include "rewriter/base/error.hpp"

namespace tiezip {
namespace {

Integer floor_square_root(const Integer& value) {
  Integer root = shift_left(Integer(1), value.bit_length() / 2 + 1);
  while (root * root > value) root = shift_right(root + floor_divide(value, root), 1);
  return root;
}

}  // namespace

Cyclotomic::Cyclotomic(const Rational& real, const Rational& imaginary) {
  if (!real.is_zero()) summands_.push_back({0, real});
  if (!imaginary.is_zero()) summands_.push_back({kQuarterTurn, -imaginary});
}

Cyclotomic Cyclotomic::root(int order_level, std::uint64_t power) {
  return sum_of({{order_level == 0 ? 0 : power << (64 - order_level), 1}});
}

Cyclotomic Cyclotomic::sum_of(std::vector<Summand> summands) {
  for (Summand& summand : summands) {
    if (summand.angle >= kHalfTurn) summand = {summand.angle - kHalfTurn, -summand.coefficient};
  }
  std::ranges::sort(summands, {}, &Summand::angle);
  Cyclotomic sum;
  std::vector<Summand>& kept = sum.summands_;
  for (Summand& summand : summands) {
    if (kept.empty() || kept.back().angle != summand.angle) {
      kept.push_back(std::move(summand));
    } else {
      kept.back().coefficient = kept.back().coefficient + summand.coefficient;
    }
    if (kept.back().coefficient.is_zero()) kept.pop_back();
  }
  return sum;
}

std::optional<std::pair<Rational, Rational>> Cyclotomic::rational_parts() const {
  std::pair<Rational, Rational> parts;
  for (const auto& [angle, coefficient] : summands_) {
    if (angle == 0) {
      parts.first = coefficient;
    } else if (angle == kQuarterTurn) {
      parts.second = -coefficient;
    } else {
      return std::nullopt;
    }
  }
  return parts;
}

std::complex<double> Cyclotomic::approximate() const {
  std::complex<double> sum;
  for (const auto& [angle, coefficient] : summands_) {
    const std::complex<double> root =
        angle == kQuarterTurn ? std::complex<double>(0, -1)
                              : std::polar(1.0, -std::numbers::pi * static_cast<double>(angle) * 0x1p-63);
    sum += coefficient.round_to<double>() * root;
  }
  return sum;
}

std::size_t Cyclotomic::hash() const {
  std::size_t hash = 0;
  for (const auto& [angle, coefficient] : summands_)
    hash = hash * 1000003 + (angle >> 32) + coefficient.hash();
  return hash;
}

// Negating the finest root present gives a conjugate whose product with this lies in a smaller field.
Cyclotomic Cyclotomic::inverse() const {
  if (is_zero()) return {};
  if (summands_.size() == 1) return sum_of({{-summands_[0].angle, 1 / summands_[0].coefficient}});
  std::uint64_t angles = 0;
  for (const Summand& summand : summands_) angles |= summand.angle;
  const std::uint64_t finest = angles & -angles;
  Cyclotomic conjugate = *this;
  for (Summand& summand : conjugate.summands_) {
    if (summand.angle & finest) summand.coefficient = -summand.coefficient;
  }
  return conjugate * (*this * conjugate).inverse();
}

Cyclotomic operator+(const Cyclotomic& a, const Cyclotomic& b) {
  std::vector<Cyclotomic::Summand> both = a.summands_;
  both.insert(both.end(), b.summands_.begin(), b.summands_.end());
  return Cyclotomic::sum_of(std::move(both));
}

Cyclotomic operator*(const Cyclotomic& a, const Cyclotomic& b) {
  std::vector<Cyclotomic::Summand> products;
  products.reserve(a.summands_.size() * b.summands_.size());
  for (const auto& x : a.summands_) {
    for (const auto& y : b.summands_) products.push_back({x.angle + y.angle, x.coefficient * y.coefficient});
  }
  return Cyclotomic::sum_of(std::move(products));
}

Cyclotomic operator-(Cyclotomic a) {
  for (auto& summand : a.summands_) summand.coefficient = -summand.coefficient;
  return a;
}

Cyclotomic conj(const Cyclotomic& a) {
  std::vector<Cyclotomic::Summand> mirrored = a.summands_;
  for (auto& summand : mirrored) summand.angle = -summand.angle;
  return Cyclotomic::sum_of(std::move(mirrored));
}

Cyclotomic abs(const Cyclotomic& a) {
  if (const auto square = (a * conj(a)).rational_parts()) {
    const Rational root(floor_square_root(square->first.numerator()),
                        floor_square_root(square->first.denominator()));
    if (root * root == square->first) return {root};
  }
  throw Error("abs of this exact complex number is not rational",
              "use z * conj z, its square, or the type c128");
}

}  // namespace tiezip
