#include "exec/native/factor.hpp"

#include <bit>
#include <complex>
#include <numbers>

#include <fmt/core.h>

#include "rewriter/numbers/modular.hpp"
#include "rewriter/values/storage.hpp"

namespace tiezip::native {
namespace {

using Precise = std::complex<long double>;

Value binary(Op op, Type type, const Value& a, const Value& b) {
  return apply(op, std::array{type, type}, std::array{a, b}, type);
}

Precise precise(Type type, const Value& value) {
  return convert(value, type, Base::C128).as<std::complex<double>>();
}

std::uint64_t residue(Type type, const Value& value) {
  return convert(value, type, Base::U64).as<std::uint64_t>();
}

// Quarter turns are exact.
Precise complex_root(Turn turn) {
  Precise root =
      std::polar(1.0L, std::ldexp(-2 * std::numbers::pi_v<long double> * (turn % kQuarterTurn), -64));
  for (Turn quarters = turn / kQuarterTurn; quarters > 0; --quarters) root = {root.imag(), -root.real()};
  return root + Precise();
}

std::uint64_t modular_root(Type type, Turn turn) {
  if (turn == 0) return 1;
  const int zeros = std::countr_zero(turn);
  return root_of_unity(type.modulus(), 64 - zeros).raised_to(turn >> zeros).value;
}

}  // namespace

Factor Factor::root(Type type, int order_level) {
  if (type.is_in(Base::Mod)) root_of_unity(type.modulus(), order_level);
  return {type, number(type, Rational(1)), order_level == 0 ? 0 : Turn{1} << (64 - order_level)};
}

std::optional<Factor> Factor::constant(Type type, const Value& value) {
  if (!type.is_in(kWithRoots)) return std::nullopt;
  if (type.is_in(Base::Mod)) return Factor{type, value};
  const long double size = std::abs(precise(type, value));
  return size >= 0x1p-48 && size <= 0x1p48 ? std::optional(Factor{type, value}) : std::nullopt;
}

Value Factor::at(std::uint64_t position) const {
  if (type.is_in(Base::Mod)) {
    return binary(Op::Multiply, type, coefficient,
                  convert(Value::of(modular_root(type, turn * position)), Base::U64, type));
  }
  const std::complex<double> product(precise(type, coefficient) * complex_root(turn * position));
  return convert(Value::of(product), Base::C128, type);
}

std::optional<Factor> Factor::times(const Factor& other) const {
  const Factor product = *this * other;
  return constant(type, product.coefficient) ? std::optional(product) : std::nullopt;
}

Factor Factor::operator*(const Factor& other) const {
  return {type, binary(Op::Multiply, type, coefficient, other.coefficient), turn + other.turn};
}

Factor Factor::conjugate() const {
  return {type, apply(Op::Conj, {&type, 1}, {&coefficient, 1}, type), -turn};
}

Factor Factor::inverse() const {
  return {type, binary(Op::Divide, type, number(type, Rational(1)), coefficient), -turn};
}

Value as_multiplier(Type type, const Value& value) {
  if (!type.is_in(Base::Mod) || type.modulus() == 2) return value;
  const Integer radix = shift_left(Integer(1), Integer(8 * storage_bytes(type)));
  return binary(Op::Multiply, type, value, convert(Value::of(radix), Base::Int, type));
}

std::string table_seeds(const Series& series) {
  const auto& [factor, turns] = series;
  const Type type = factor.type;
  if (type.is_in(Base::Mod)) {
    std::string seeds = fmt::format("{}u", residue(type, as_multiplier(type, factor.at(1))));
    for (const Turn turn : turns) seeds += fmt::format(", {}u", modular_root(type, turn));
    return seeds;
  }
  const auto literal = [](Precise seed) {
    return fmt::format("{{{:.24e}L, {:.24e}L}}", seed.real(), seed.imag());
  };
  std::string seeds = literal(precise(type, factor.coefficient) * complex_root(factor.turn));
  for (const Turn turn : turns) seeds += ", " + literal(complex_root(turn));
  return seeds;
}

}  // namespace tiezip::native
