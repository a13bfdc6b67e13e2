#pragma once

#include "exec/native/passes.hpp"
#include "exec/native/program.hpp"

namespace tiezip::native {

// Where a sublist lies between two passes.
struct Place {
  Buffer buffer = Buffer::Home;
  std::vector<long>
      strides;            // in elements, by dimension; 0 for the lanes and for what the buffer does not span
  bool is_split = false;  // whether complex atoms lie as a vector of each part, and residues loose
  Mask flips = 0;         // the strides that are walked backwards

  friend bool operator==(const Place&, const Place&) = default;
};

// A pass with its place among the loops.
struct PlacedPass {
  const Pass& pass;
  Place from;
  Place to;
  Dimensions loop;                  // that the kernel runs over, innermost first
  Dimensions block;                 // that the schedule runs over, innermost first
  bool prefetches_sources = false;  // of the next block
  bool prefetches_results = false;
  bool streams = false;
};

NodeId write_pass(Program& program, const PlacedPass& placed);

}  // namespace tiezip::native
