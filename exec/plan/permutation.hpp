#pragma once

#include "exec/plan/plan.hpp"

// The algebra of PermuteSteps. Results have no caption.
namespace tiezip::permutation {

PermuteStep identity(int level);
// inv.
PermuteStep reversal(int level);
bool is_identity(const PermuteStep& step);

// The one step that does both.
PermuteStep then(const PermuteStep& first, const PermuteStep& second);
PermuteStep inverse(const PermuteStep& step);

// What the step does to the other bits, with `bit` taken out of the new index and its source out of the old.
PermuteStep narrowed(const PermuteStep& step, int bit);
// The reverse of narrowed().
PermuteStep widened(const PermuteStep& rest, int bit, int source_bit, bool is_flipped = false);

// The old index of the element that comes to `index`.
std::uint64_t source_of(const PermuteStep& step, std::uint64_t index);

}  // namespace tiezip::permutation
