#pragma once

#include "exec/native/bundle.hpp"
#include "exec/native/frame.hpp"

namespace tiezip::native {

// Runs a call of a routine that Unroller::is_reduction() accepts breadth first, with the same operations on
// the same atoms, and returns its results. The calls at the bottom are one batch that is as long as the list,
// so one loop does the first few turns on the way up, and the maps that lead to the arguments.
Flow::Ids write_reduction(Frame& frame, const Plan& plan, std::size_t routine, Batch batch,
                          Flow::Ids arguments);

}  // namespace tiezip::native
