#pragma once

#include "exec/native/passes.hpp"
#include "exec/native/program.hpp"

namespace tiezip::native {

// Cuts a sweep into passes, groups those into blocks for each cache, and writes them. The buffers must differ
// if the sweep permutes.
NodeId write_sweep(Program& program, const Sweep& sweep, const Row& row, Buffer from, Buffer to);

// A pass that has all of its list in registers.
NodeId write_whole(Program& program, const Pass& pass, Buffer from, Buffer to);

}  // namespace tiezip::native
