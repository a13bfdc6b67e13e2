#pragma once

#include "exec/plan/plan.hpp"

namespace tiezip {

// A permutation that is affine in the bits of the index, as a Gray code is: the new element i is the old one
// at `origin` xor each of `columns` whose bit is set in i.
struct XorMove {
  // The columns of this many lowest bits reach no higher bit, so that a vector's lanes stay together.
  static constexpr int kLaneBits = 4;
  std::vector<std::uint64_t> columns;
  std::uint64_t origin = 0;

  std::uint64_t source_of(std::uint64_t index) const;
};

// The one move that a procedure's forks and permutations come to, if there is one.
std::optional<XorMove> composed_move(const Plan& plan, const Procedure& procedure);
// The same, unless it parts a vector's lanes, or only permutes and complements bits, as a sweep does too.
std::optional<XorMove> xor_move_of(const Plan& plan, const Procedure& procedure);

}  // namespace tiezip
