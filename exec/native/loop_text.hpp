#pragma once

#include "exec/native/loop.hpp"
#include "exec/native/program.hpp"

namespace tiezip::native {

// Writes a loop as a kernel that loads and stores whole vectors, whatever the strides, and shuffles them.
// With too few settings to fill a vector it is scalar.
NodeId write_loop(Program& program, const Loop& loop);

}  // namespace tiezip::native
