#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include <boost/smart_ptr/intrusive_ptr.hpp>

namespace tiezip {

struct BigInteger;
void intrusive_ptr_add_ref(const BigInteger* big) noexcept;
void intrusive_ptr_release(const BigInteger* big) noexcept;

// An exact integer. One that fits 64 bits is held in place, so that the usual case allocates nothing.
// A result past limits::kIntegerBits throws Error.
class Integer {
 public:
  Integer() = default;
  template <std::signed_integral T>
  Integer(T value) : small_(value) {}  // NOLINT(bugprone-signed-char-misuse): i8 is a number
  template <std::unsigned_integral T>
  Integer(T value) : small_(static_cast<std::int64_t>(value)) {
    if (small_ < 0) *this = from_large_unsigned(value);
  }

  // `digits` holds digits of the base, 10 or 16, and nothing else.
  static Integer from_digits(std::string_view digits, int base = 10);
  // Rounds towards zero; 0 for NaN and the infinities.
  static Integer from_double(double value);

  std::optional<std::int64_t> to_int64() const { return big_ ? std::nullopt : std::optional(small_); }
  // The value modulo 2^64.
  std::uint64_t low_bits() const { return big_ ? big_low_bits() : static_cast<std::uint64_t>(small_); }
  int sign() const { return (small_ > 0) - (small_ < 0); }
  bool is_zero() const { return small_ == 0; }
  // Of the magnitude; 0 for 0.
  std::size_t bit_length() const;
  bool is_prime() const;
  std::string to_string() const;
  std::size_t hash() const { return low_bits(); }

  friend Integer operator+(const Integer& a, const Integer& b) {
    std::int64_t sum = 0;
    if (a.big_ || b.big_ || __builtin_add_overflow(a.small_, b.small_, &sum)) return big_add(a, b);
    return sum;
  }
  friend Integer operator-(const Integer& a, const Integer& b) {
    std::int64_t difference = 0;
    if (a.big_ || b.big_ || __builtin_sub_overflow(a.small_, b.small_, &difference))
      return big_subtract(a, b);
    return difference;
  }
  friend Integer operator*(const Integer& a, const Integer& b) {
    std::int64_t product = 0;
    if (a.big_ || b.big_ || __builtin_mul_overflow(a.small_, b.small_, &product)) return big_multiply(a, b);
    return product;
  }
  friend Integer operator-(const Integer& a) { return Integer() - a; }
  friend std::strong_ordering operator<=>(const Integer& a, const Integer& b) {
    return a.big_ || b.big_ ? big_compare(a, b) <=> 0 : a.small_ <=> b.small_;
  }
  friend bool operator==(const Integer& a, const Integer& b) { return std::is_eq(a <=> b); }

  // The bit operators see two's complement of unbounded width.
  friend Integer operator&(const Integer& a, const Integer& b);
  friend Integer operator|(const Integer& a, const Integer& b);
  friend Integer operator^(const Integer& a, const Integer& b);
  // A negative amount shifts all bits out.
  friend Integer shift_left(const Integer& a, const Integer& amount);
  friend Integer shift_right(const Integer& a, const Integer& amount);
  // Round towards minus infinity. By 0 they give 0 and `a`.
  friend Integer floor_divide(const Integer& a, const Integer& b);
  friend Integer floor_modulo(const Integer& a, const Integer& b);
  friend Integer gcd(const Integer& a, const Integer& b);
  friend Integer abs(const Integer& a) { return a.sign() < 0 ? -a : a; }

 private:
  friend struct BigInteger;
  static Integer from_large_unsigned(std::uint64_t value);
  static Integer big_add(const Integer& a, const Integer& b);
  static Integer big_subtract(const Integer& a, const Integer& b);
  static Integer big_multiply(const Integer& a, const Integer& b);
  static int big_compare(const Integer& a, const Integer& b);
  std::uint64_t big_low_bits() const;

  std::int64_t small_ = 0;  // only the sign, when big_ is set
  boost::intrusive_ptr<const BigInteger> big_;
};

// Throws Error if an integer of that many bits is past the limit.
void require_integer_bits(const Integer& bits);

}  // namespace tiezip
