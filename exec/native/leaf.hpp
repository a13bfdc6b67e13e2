#pragma once

#include "exec/native/program.hpp"

namespace tiezip::native {

// One kernel for a procedure on two vectors, however it forks. Elements that wait for the same formula are
// shuffled together and take it at once.
NodeId write_leaf(Program& program, const Flattener& flattener, std::size_t procedure, const Row& row_in,
                  const Row& row_out, Buffer from, Buffer to);

}  // namespace tiezip::native
