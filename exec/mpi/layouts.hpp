#pragma once

#include "exec/mpi/network.hpp"
#include "exec/native/sweep.hpp"

namespace tiezip::mpi {

// The dimensions that cross ranks during each action of a sweep, and then at its end. They start as the top
// `bits` of the index and end as those of the result's. An exchange across one of them sends whole blocks, of
// `bytes` each. A change of them is an all-to-all, and is made where that costs less .
std::vector<native::Dimensions> layouts_for(const native::Sweep& sweep, int bits, double bytes,
                                            const Network& network);

}  // namespace tiezip::mpi
