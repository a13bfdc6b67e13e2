#pragma once

#include <optional>
#include <string>
#include <vector>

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
  // For factors that are known to be moderate.
  Factor operator*(const Factor& other) const;
  Factor inverse() const;
  Factor conjugate() const;
  friend bool operator==(const Factor&, const Factor&) = default;
};

// The form in which the runtime's scale() takes a multiplier.
Value as_multiplier(Type type, const Value& value);

// `first` at position 1, times each product of some of `turns`.
struct Series {
  Factor first;
  std::vector<Turn> turns;
  friend bool operator==(const Series&, const Series&) = default;
};

// The initialisers of the runtime's seeds for a table of it.
std::string table_seeds(const Series& series);

}  // namespace tiezip::native
