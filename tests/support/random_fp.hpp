#pragma once

#include <random>

#include "rewriter/fp/program.hpp"

namespace tiezip::test {

// Programs and objects of FP, the same for one seed on every machine. Every function ends, and most are made
// to fit the object, so that only some give ⊥.
class RandomFp {
 public:
  explicit RandomFp(std::uint64_t seed);

  // Its definitions are those that the functions call. Some are recursive.
  const fp::Program& program() const { return program_; }
  // An atom, a vector, a matrix, a pair of those, or something ragged.
  fp::Object object(int depth = 3);
  // A function with forms nested up to `depth`, which is likely to be defined on `x`.
  fp::Expr function(const fp::Object& x, int depth = 3);

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }
  fp::Object numbers(std::size_t size);
  fp::Expr parsed(const std::string& text);
  fp::Expr any_function(const fp::Object& x, int depth);
  fp::Expr simple_function();

  std::mt19937_64 random_;
  fp::Program program_;
};

}  // namespace tiezip::test
