#pragma once

#include <random>

#include "prover/refute/world.hpp"

namespace tiezip {

// The same numbers with every standard library, which the distributions of <random> do not give.
class Dice {
 public:
  std::uint64_t bits() { return engine_(); }
  std::size_t below(std::size_t count) { return engine_() % count; }
  template <class T, std::size_t N>
  T one_of(const std::array<T, N>& choices) {
    return choices[below(N)];
  }
  template <class T>
  T one_of(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::mt19937_64 engine_{1};  // NOLINT(bugprone-random-generator-seed): verdicts must repeat
};

// Draws the values that tend to break claims: small ones, the edges of a type, and the claim's own constants.
class ValueDraw {
 public:
  ValueDraw(const Statement& statement, Dice& dice);

  Value scalar(Type type, const Carrier& carrier);
  Value list(Type element, int level, const Carrier& carrier);
  // Until it is called again, every list has distinct elements, in so far as its type has them.
  void keep_distinct(bool is_distinct) {
    is_distinct_ = is_distinct;
    next_distinct_ = 0;
  }

 private:
  enum class Range { Bits, Small, Signed, Wide, Edges, Distinct };

  Range any_range();
  Value scalar(Type type, const Carrier& carrier, Range range);
  Value wide(Type atom);
  const std::vector<Value>& edges(Type atom);
  void arrange(std::vector<Value>& items, Type element);

  Dice& dice_;
  std::vector<Term> constants_;
  std::map<Type, std::vector<Value>> edges_;
  bool is_distinct_ = false;
  std::size_t next_distinct_ = 0;
};

// The values of an atom at which operators behave unusually.
std::vector<Value> edge_values(Type atom);

}  // namespace tiezip
