#pragma once

#include <cmath>
#include <complex>
#include <concepts>

namespace tiezip {

// The remainder has the divisor's sign, as in Python and NumPy.
template <std::floating_point T>
T floor_modulo(T a, T b) {
  const T remainder = std::fmod(a, b);
  if (remainder == 0) return std::copysign(T{0}, b);
  return (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

// The whole number that goes with floor_modulo. floor(a / b) would not: the quotient may round up to one.
template <std::floating_point T>
T floor_divide(T a, T b) {
  if (b == 0) return a / b;
  const T remainder = std::fmod(a, b);
  T quotient = (a - remainder) / b;
  if (remainder != 0 && (remainder < 0) != (b < 0)) quotient -= 1;
  if (quotient == 0) return std::copysign(T{0}, a / b);
  const T whole = std::floor(quotient);
  return quotient - whole > T{0.5} ? whole + 1 : whole;
}

// The schoolbook product, without the recovery of infinities that makes std::complex slow.
template <std::floating_point T>
std::complex<T> multiply(std::complex<T> a, std::complex<T> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

}  // namespace tiezip
