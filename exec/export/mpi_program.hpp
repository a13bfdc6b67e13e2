#pragma once

#include "exec/data/table.hpp"
#include "exec/export/schedule.hpp"

namespace tiezip {

// One C++ file with main(), which does what the MPI engine would on `parts` ranks, from .npy files to one
// with the parts of `output`. The native engine must accept the plan.
std::string mpi_program(const Schedule& schedule, const Table& output, int parts);

}  // namespace tiezip
