#pragma once

#include <cstdint>

#include "rewriter/numbers/integer.hpp"

namespace tiezip {

// A least residue modulo a prime. Division by 0 gives 0.
struct Residue {
  std::uint64_t value = 0;
  std::uint64_t modulus = 0;

  static Residue of(const Integer& integer, std::uint64_t modulus) {
    return {floor_modulo(integer, Integer(modulus)).low_bits(), modulus};
  }
  Residue raised_to(std::uint64_t exponent) const;
  Residue inverse() const { return value == 0 ? *this : raised_to(modulus - 2); }

  friend Residue operator-(Residue a, Residue b) {
    return {a.value - b.value + (a.value < b.value ? a.modulus : 0), a.modulus};
  }
  friend Residue operator+(Residue a, Residue b) { return a - Residue{a.modulus - b.value, a.modulus}; }
  friend Residue operator-(Residue a) { return Residue{0, a.modulus} - a; }
  friend Residue operator*(Residue a, Residue b) {
    if (a.modulus >> 32 == 0) return {a.value * b.value % a.modulus, a.modulus};
    return {static_cast<std::uint64_t>(static_cast<__uint128_t>(a.value) * b.value % a.modulus), a.modulus};
  }
  friend Residue operator/(Residue a, Residue b) { return a * b.inverse(); }
  friend bool operator==(Residue, Residue) = default;
};

// g^((P-1) / 2^order_level) for the least primitive root g of the prime P. Throws Error if there is no root
// of that order.
Residue root_of_unity(std::uint64_t prime, int order_level);

}  // namespace tiezip
