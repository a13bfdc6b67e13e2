#pragma once

#include "exec/native/kernel_text.hpp"

namespace tiezip::native {

struct Lane {
  Name vector;
  int lane = 0;
  friend bool operator==(const Lane&, const Lane&) = default;
};

// A vector that is not yet made: where each of its lanes is now.
using Lanes = std::vector<Lane>;

Lanes lanes_of(const KernelText& text, const Name& vector);

// Makes the vectors by shuffles of two at a time. Those that draw on the same sources share the work, so that
// transposing n vectors takes n log n.
std::vector<Name> assemble(KernelText& text, const std::vector<Lanes>& wanted);

}  // namespace tiezip::native
