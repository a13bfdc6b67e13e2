#pragma once

#include <span>

#include "rewriter/values/operators.hpp"

namespace tiezip {

// The value of one operator at given atom types, over arrays laid out as storage.hpp says. The evaluator and
// the cube both compute with these, so they cannot drift apart.
class Kernel {
 public:
  using Loop = void (*)(const Kernel&, void* results, const void* const* operands, std::size_t count);

  // `result` matters only to a conversion.
  Kernel(Op op, std::span<const Type> operands, Type result);

  // `results` holds `count` constructed elements, and may be one of the operands.
  void operator()(void* results, const void* const* operands, std::size_t count) const {
    loop_(*this, results, operands, count);
  }

  Type first_operand() const { return first_; }
  Type last_operand() const { return last_; }
  Type result() const { return result_; }

 private:
  Type first_;
  Type last_;
  Type result_;
  Loop loop_;
};

// Null if there is no such conversion.
Kernel::Loop conversion_loop(Type from, Type to);

}  // namespace tiezip
