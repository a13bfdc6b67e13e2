#pragma once

#include <optional>
#include <span>
#include <string>

#include "rewriter/values/value.hpp"

namespace tiezip::native {

// A root of unity, as a fraction of a full turn: 2^(64 - k) is the root of order 2^k, and sums are products.
using Turn = std::uint64_t;
inline constexpr Turn kQuarterTurn = Turn{1} << 62;

// A multiplier that is known before the run: coefficient * turn^position, in a type that has roots. To
// multiply or divide by one costs one multiplication.
struct Factor {
  Type type;
  Value coefficient;
  Turn turn = 0;

  // Throws Error if a modulus has no root of that order.
  static Factor root(Type type, int order_level);
  // Empty if the type has no roots, or if products of such constants could overflow where the formula does
  // not.
  static std::optional<Factor> constant(Type type, const Value& value);

  Value at(std::uint64_t position) const;
  // Empty as for constant().
  std::optional<Factor> times(const Factor& other) const;
  Factor inverse() const;
};

// The form in which the runtime's scale() takes a multiplier.
Value as_multiplier(Type type, const Value& value);

// The initialisers of the runtime's seeds for a table of coefficient times each product of some of `turns`.
std::string table_seeds(const Factor& factor, std::span<const Turn> turns);

}  // namespace tiezip::native
