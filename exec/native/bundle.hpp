#pragma once

#include "exec/native/flow.hpp"

namespace tiezip::native {

// The calls that run as one. A column of the batch is a longer column: its index has `low` bits that tell
// calls apart, then those of the element, and then `high` more that tell calls apart.
struct Batch {
  int low = 0;
  int high = 0;

  int bits() const { return low + high; }
  friend auto operator<=>(const Batch&, const Batch&) = default;
};

// A call of a routine on a batch.
struct Bundle {
  Batch batch;
  int new_high = 0;  // the lowest of the high bits, which the caller's batch lacks
  std::vector<Flow::Id> arguments;
  std::vector<std::optional<Location>> results;  // where each is wanted, if anywhere
};

// 2^k independent calls as one, whose batch has k more bits. Each goes where the arguments already have it:
// the halves of a zip are told apart by a low bit, and those of a tie by a high one.
class Bundled {
 public:
  Bundled(Flow& flow, const Routine& callee, std::vector<Bundle> calls);

  const Bundle& whole() const { return whole_; }
  // One call's share of a result, of which each call of the routine gives 2^level atoms.
  Location part_of(Location result, int level, std::size_t call) const;

 private:
  // Where a new bit goes, counted in the bits of the batch.
  struct Place {
    bool is_low = false;
    int bit = 0;

    int dimension(int level) const { return is_low ? bit : bit + level; }
  };

  Bundle whole_;
  std::vector<Place> places_;
};

}  // namespace tiezip::native
