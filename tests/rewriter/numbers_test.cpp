#include <numbers>
#include <random>

#include <fmt/core.h>

#include "rewriter/numbers/modular.hpp"
#include "rewriter/values/roots.hpp"
#include "rewriter/values/value.hpp"
#include "tests/support/catch.hpp"

namespace tiezip::test {
namespace {

using Wide = __int128_t;

Integer from_wide(Wide value) {
  const Integer magnitude = Integer::from_digits(fmt::format("{}", value < 0 ? -value : value));
  return value < 0 ? -magnitude : magnitude;
}

// Mostly near a power of two, where the small and the big form meet.
Wide random_wide(std::mt19937_64& random, int bits) {
  const Wide magnitude =
      (Wide{1} << random() % bits) + (random() % 2 == 0 ? random() % 3 : random() >> 2) - 1;
  return random() % 2 == 0 ? magnitude : -magnitude;
}

Cyclotomic random_cyclotomic(std::mt19937_64& random) {
  Cyclotomic sum;
  for (int i = 0; i < 4; ++i) {
    sum = sum + Cyclotomic::root(static_cast<int>(random() % 5), random()) *
                    Cyclotomic(Rational(static_cast<int>(random() % 9) - 4, 1 + random() % 3));
  }
  return sum;
}

}  // namespace

TEST_CASE("Integer agrees with 128-bit arithmetic") {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const Wide a = random_wide(random, 66);
    const Wide b = random_wide(random, trial % 2 == 0 ? 66 : 58);
    const Integer x = from_wide(a);
    const Integer y = from_wide(b);
    INFO(x.to_string() << " and " << y.to_string());
    const int shift = static_cast<int>(random() % 70);
    const Wide quotient = b == 0 ? 0 : a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
    const bool agrees =
        x + y == from_wide(a + b) && x - y == from_wide(a - b) && (x < y) == (a < b) &&
        (x & y) == from_wide(a & b) && (x | y) == from_wide(a | b) && (x ^ y) == from_wide(a ^ b) &&
        floor_divide(x, y) == from_wide(quotient) && floor_modulo(x, y) == from_wide(a - quotient * b) &&
        shift_right(x, shift) == from_wide(a >> shift) && shift_right(shift_left(x, shift), shift) == x &&
        x.low_bits() == static_cast<std::uint64_t>(a) && x.to_string() == fmt::format("{}", a);
    REQUIRE(agrees);
    if (Wide product = 0; !__builtin_mul_overflow(a, b, &product)) REQUIRE(x * y == from_wide(product));
  }
}

TEST_CASE("fractions that cancel early are those that cancel at the end") {
  std::mt19937_64 random(2);
  const auto part = [&] {
    return Integer(static_cast<int>(random() % 25) - 12) *
           from_wide(random() % 2 == 0 ? 1 : random_wide(random, 66));
  };
  for (int trial = 0; trial < 3000; ++trial) {
    const Rational x(part(), part());
    const Rational y = trial % 10 == 0 ? -x : Rational(part(), part());
    const Integer across = x.numerator() * y.denominator();
    const Integer back = y.numerator() * x.denominator();
    const Integer below = x.denominator() * y.denominator();
    const bool agrees = x + y == Rational(across + back, below) && x / y == Rational(across, back) &&
                        x * y == Rational(x.numerator() * y.numerator(), below);
    REQUIRE(agrees);
  }
}

TEST_CASE("a fraction rounds to the float that the C library reads") {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::uint64_t digits = random() >> random() % 64;
    const int exponent =
        static_cast<int>(random() % (trial % 2 == 0 ? 700 : 100)) - (trial % 2 == 0 ? 360 : 60);
    const Rational scale = Integer::from_digits("1" + std::string(std::abs(exponent), '0'));
    const Rational exact = exponent < 0 ? Rational(digits) / scale : Rational(digits) * scale;
    const std::string text = fmt::format("{}e{}", digits, exponent);
    INFO(text);
    REQUIRE(exact.round_to<double>() == std::strtod(text.c_str(), nullptr));
    REQUIRE(exact.round_to<float>() == std::strtof(text.c_str(), nullptr));
  }
  CHECK(Rational(2 * (std::int64_t{1} << 23) + 1, 2).round_to<float>() == 0x1p23F);
  CHECK(Rational(2 * (std::int64_t{1} << 23) + 3, 2).round_to<float>() == 0x1p23F + 2);
}

TEST_CASE("exact complex numbers agree with floating ones") {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const Cyclotomic a = random_cyclotomic(random);
    const Cyclotomic b = random_cyclotomic(random);
    REQUIRE(std::abs((a * b).approximate() - a.approximate() * b.approximate()) < 1e-9);
    REQUIRE(std::abs(conj(a - b).approximate() - std::conj(a.approximate() - b.approximate())) < 1e-9);
    REQUIRE(std::abs(imag(a).approximate() - a.approximate().imag()) < 1e-9);
    REQUIRE(a / b * b == (b.is_zero() ? b : a));
  }
}

TEST_CASE("floating roots of unity are within one rounding") {
  const int level = GENERATE(0, 1, 2, 3, 13);
  std::vector<std::complex<double>> powers(std::size_t{1} << level);
  fill_roots(Base::C128, level, powers.data(), powers.size());
  long double worst = 0;
  for (std::size_t k = 0; k < powers.size(); ++k) {
    const auto exact = std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / powers.size());
    worst = std::max(worst, std::abs(std::complex<long double>(powers[k]) - exact));
  }
  CHECK(worst < 0x1p-53L);
  if (level >= 2) CHECK(powers[powers.size() / 4] == std::complex(0.0, -1.0));
}

TEST_CASE("modular roots of unity come from the least primitive root") {
  for (const auto& [prime, generator] : std::vector<std::pair<std::uint64_t, std::uint64_t>>{
           {3, 2}, {17, 3}, {41, 6}, {641, 3}, {998244353, 3}, {2013265921, 31}, {0xFFFFFFFF00000001, 7}}) {
    const int level = std::countr_zero(prime - 1);
    CHECK(root_of_unity(prime, level) == Residue{generator, prime}.raised_to((prime - 1) >> level));
    CHECK_THROWS(root_of_unity(prime, level + 1));
  }
}

TEST_CASE("the operator table is in the order of Op") {
  for (std::size_t i = 0; i < kOperators.size(); ++i) CHECK(kOperators[i].op == static_cast<Op>(i));
}

}  // namespace tiezip::test
