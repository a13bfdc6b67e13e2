#pragma once

#include "exec/mpi/network.hpp"
#include "exec/mpi/spread.hpp"

namespace tiezip::mpi {

// Runs a procedure on a list whose outer dimensions are its top ones, all in natural order, and leaves it so.
void run_procedure(TaskGraph& graph, const Network& network, std::size_t procedure, Spread& spread);

}  // namespace tiezip::mpi
