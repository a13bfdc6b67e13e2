#pragma once

#include "exec/native/flow.hpp"

namespace tiezip::native {

using Stores = std::vector<Flow::Store>;

// The stores that each loop makes, with the dimensions that it writes out. Those with the same dimensions
// go together, and so does a longer column with a shorter one, if they need some of the same atoms.
std::vector<Stores> group_stores(const Flow& flow, Stores stores);

}  // namespace tiezip::native
