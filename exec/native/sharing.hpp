#pragma once

#include <set>

#include "exec/native/races.hpp"

namespace tiezip::native {

// What a node of the schedule touches. The strides are those of the bits of its block number, lowest first.
using Footprints = std::vector<Footprint>;

// Loops of two turns, with these strides.
std::vector<Footprint::InnerLoop> binary_loops(std::span<const long> strides);
// Of all the blocks that differ in their lowest `bits` together.
Footprints folded(Footprints footprints, int bits);
// One run of elements for each array that is read, and for each that is written. No strides may be left.
Footprints hulls(const Footprints& footprints);

// The loops that threads share, noted as they are written and tested only if the code is to be built.
class SharedLoops {
 public:
  void add_blocks(int bits, Footprints footprints);
  // Both halves may touch all of `footprints`, from their own origin.
  void add_halves(int half_level, Footprints footprints);
  void add_calls(const std::vector<Footprints>& calls);

  // Throws ClaimFailed unless each is shown to be free of races.
  void check() const;

 private:
  std::set<std::pair<std::vector<long>, Footprints>> loops_;
};

}  // namespace tiezip::native
