#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <utility>

#include "rewriter/numbers/integer.hpp"

namespace tiezip {

// A machine integer on which every operation is defined and wraps around.
template <std::integral T>
struct Wrapping {
  T value = 0;

  static constexpr int kWidth = sizeof(T) * 8;
  static Wrapping of(std::uint64_t bits) { return {static_cast<T>(bits)}; }
  std::uint64_t bits() const { return static_cast<std::uint64_t>(value); }
  bool is_negative() const { return std::cmp_less(+value, 0); }

  friend Wrapping operator+(Wrapping a, Wrapping b) { return of(a.bits() + b.bits()); }
  friend Wrapping operator-(Wrapping a, Wrapping b) { return of(a.bits() - b.bits()); }
  friend Wrapping operator*(Wrapping a, Wrapping b) { return of(a.bits() * b.bits()); }
  friend Wrapping operator&(Wrapping a, Wrapping b) { return of(a.bits() & b.bits()); }
  friend Wrapping operator|(Wrapping a, Wrapping b) { return of(a.bits() | b.bits()); }
  friend Wrapping operator^(Wrapping a, Wrapping b) { return of(a.bits() ^ b.bits()); }
  friend Wrapping operator-(Wrapping a) { return of(-a.bits()); }
  friend auto operator<=>(Wrapping, Wrapping) = default;
  friend Wrapping abs(Wrapping a) { return a.is_negative() ? -a : a; }

  friend Wrapping floor_divide(Wrapping a, Wrapping b) {
    if (b.value == 0) return {};
    if (b.is_negative() && (-b).value == 1) return -a;
    const bool rounded_up = a.value % b.value != 0 && a.is_negative() != b.is_negative();
    return of(static_cast<std::uint64_t>(a.value / b.value) - (rounded_up ? 1 : 0));
  }
  friend Wrapping floor_modulo(Wrapping a, Wrapping b) { return a - floor_divide(a, b) * b; }

  static bool shifts_all_out(const Integer& amount) { return amount.sign() < 0 || amount >= kWidth; }
  friend Wrapping shift_left(Wrapping a, const Integer& amount) {
    return shifts_all_out(amount) ? Wrapping{} : of(a.bits() << amount.low_bits());
  }
  friend Wrapping shift_right(Wrapping a, const Integer& amount) {
    if (shifts_all_out(amount)) return a.is_negative() ? -of(1) : Wrapping{};
    return {static_cast<T>(a.value >> amount.low_bits())};
  }
};

}  // namespace tiezip
