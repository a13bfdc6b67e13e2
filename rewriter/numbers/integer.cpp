#include "rewriter/numbers/integer.hpp"

#include <atomic>
#include <bit>
#include <cmath>
#include <numeric>

#include <boost/multiprecision/gmp.hpp>
#include <fmt/core.h>

#include "rewriter/base/error.hpp"
#include "rewriter/base/limits.hpp"

namespace tiezip {

using Big = boost::multiprecision::number<boost::multiprecision::gmp_int, boost::multiprecision::et_off>;

struct BigInteger {
  Big value;
  mutable std::atomic<std::size_t> references = 0;

  static Integer narrow(Big value) {
    if (mpz_fits_slong_p(value.backend().data())) return mpz_get_si(value.backend().data());
    Integer result = value.sign();
    result.big_ = new BigInteger{std::move(value)};
    require_integer_bits(result.bit_length());
    return result;
  }

  // Calls `function` on both numbers as Big, without copying one that is big already.
  template <class Function>
  static auto widened(const Integer& a, const Integer& b, Function function) {
    const Big small_a = a.big_ ? Big() : Big(a.small_);
    const Big small_b = b.big_ ? Big() : Big(b.small_);
    return function(a.big_ ? a.big_->value : small_a, b.big_ ? b.big_->value : small_b);
  }

  template <class Function>
  static Integer bitwise(const Integer& a, const Integer& b, Function function) {
    return a.big_ || b.big_ ? narrow(widened(a, b, function)) : Integer(function(a.small_, b.small_));
  }

  static Integer apply(void (*gmp_function)(mpz_ptr, mpz_srcptr, mpz_srcptr), const Integer& a,
                       const Integer& b) {
    return narrow(widened(a, b, [&](const Big& x, const Big& y) {
      Big result;
      gmp_function(result.backend().data(), x.backend().data(), y.backend().data());
      return result;
    }));
  }

  static Big widen(const Integer& a) { return a.big_ ? a.big_->value : Big(a.small_); }
};

void intrusive_ptr_add_ref(const BigInteger* big) noexcept {
  big->references.fetch_add(1, std::memory_order_relaxed);
}

void intrusive_ptr_release(const BigInteger* big) noexcept {
  if (big->references.fetch_sub(1, std::memory_order_acq_rel) == 1) delete big;
}

void require_integer_bits(const Integer& bits) {
  if (bits <= limits::kIntegerBits) return;
  throw Error(fmt::format("an exact number grows past the limit of {} bits", limits::kIntegerBits),
              "use a type of fixed size, such as i64, f64 or a modP");
}

Integer Integer::from_digits(std::string_view digits, int base) {
  Big value;
  mpz_set_str(value.backend().data(), std::string(digits).c_str(), base);
  return BigInteger::narrow(std::move(value));
}

Integer Integer::from_double(double value) {
  if (std::abs(value) < 0x1p63) return static_cast<std::int64_t>(value);
  return std::isfinite(value) ? BigInteger::narrow(Big(value)) : Integer();
}

Integer Integer::from_large_unsigned(std::uint64_t value) { return BigInteger::narrow(Big(value)); }

std::uint64_t Integer::big_low_bits() const {
  const std::uint64_t magnitude = mpz_getlimbn(big_->value.backend().data(), 0);
  return small_ < 0 ? -magnitude : magnitude;
}

std::size_t Integer::bit_length() const {
  if (big_) return mpz_sizeinbase(big_->value.backend().data(), 2);
  return std::bit_width(small_ < 0 ? -low_bits() : low_bits());
}

bool Integer::is_prime() const {
  return sign() > 0 && mpz_probab_prime_p(BigInteger::widen(*this).backend().data(), 30) != 0;
}

std::string Integer::to_string() const { return big_ ? big_->value.str() : std::to_string(small_); }

Integer Integer::big_add(const Integer& a, const Integer& b) { return BigInteger::apply(mpz_add, a, b); }
Integer Integer::big_subtract(const Integer& a, const Integer& b) { return BigInteger::apply(mpz_sub, a, b); }
Integer Integer::big_multiply(const Integer& a, const Integer& b) { return BigInteger::apply(mpz_mul, a, b); }

int Integer::big_compare(const Integer& a, const Integer& b) {
  if (a.big_ && b.big_) return a.big_->value.compare(b.big_->value);
  return a.big_ ? a.sign() : -b.sign();
}

Integer operator&(const Integer& a, const Integer& b) { return BigInteger::bitwise(a, b, std::bit_and()); }
Integer operator|(const Integer& a, const Integer& b) { return BigInteger::bitwise(a, b, std::bit_or()); }
Integer operator^(const Integer& a, const Integer& b) { return BigInteger::bitwise(a, b, std::bit_xor()); }

Integer shift_left(const Integer& a, const Integer& amount) {
  if (a.is_zero() || amount.sign() < 0) return 0;
  if (amount < 63) return a * (std::int64_t{1} << amount.small_);
  require_integer_bits(amount + a.bit_length());
  return BigInteger::narrow(BigInteger::widen(a) << amount.small_);
}

Integer shift_right(const Integer& a, const Integer& amount) {
  if (amount.sign() < 0 || amount >= a.bit_length()) return a.sign() < 0 ? -1 : 0;
  return a.big_ ? BigInteger::narrow(a.big_->value >> amount.small_) : Integer(a.small_ >> amount.small_);
}

Integer floor_divide(const Integer& a, const Integer& b) {
  if (b.is_zero()) return 0;
  if (a.big_ || b.big_ || b.small_ == -1) return BigInteger::apply(mpz_fdiv_q, a, b);
  return a.small_ / b.small_ - (a.small_ % b.small_ != 0 && a.sign() != b.sign() ? 1 : 0);
}

Integer floor_modulo(const Integer& a, const Integer& b) {
  if (b.is_zero()) return a;
  if (a.big_ || b.big_ || b.small_ == -1) return BigInteger::apply(mpz_fdiv_r, a, b);
  const std::int64_t remainder = a.small_ % b.small_;
  return remainder != 0 && a.sign() != b.sign() ? remainder + b.small_ : remainder;
}

Integer gcd(const Integer& a, const Integer& b) {
  if (a.big_ || b.big_) return BigInteger::apply(mpz_gcd, a, b);
  return std::gcd(abs(a).low_bits(), abs(b).low_bits());
}

}  // namespace tiezip
