#pragma once

#include <cstdint>
#include <optional>

#include "rewriter/terms/abstraction.hpp"
#include "rewriter/terms/function.hpp"

namespace tiezip {

// Bit b of an element's new index is bit source_bits[b] of its old one, complemented if bit b of `flips` is
// set.
struct BitPermutation {
  std::vector<int> source_bits;
  std::uint64_t flips = 0;
  friend bool operator==(const BitPermutation&, const BitPermutation&) = default;
};

// How the function moves the elements of its one list at that level, if it only permutes and complements the
// bits of their indices. An answer is proved, for all elements and all values of scalar parameters, by
// induction over the clauses. No answer says nothing. The work does not grow with the list's length.
std::optional<BitPermutation> bit_permutation_of(const Abstraction& function, int level);
std::optional<BitPermutation> bit_permutation_of(const Function& function, int level);

}  // namespace tiezip
