#pragma once

#include "exec/mpi/rank_program.hpp"
#include "exec/mpi/spread.hpp"

namespace tiezip::mpi {

// What the outputs need of the graph. The operations of one part in one step become one kernel, and memory is
// used again once nothing reads it.
RankProgram steps_of(const TaskGraph& graph, int parts, std::span<const Spread> inputs,
                     std::span<const Spread> outputs);

}  // namespace tiezip::mpi
