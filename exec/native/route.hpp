#pragma once

#include "exec/native/program.hpp"

namespace tiezip::native {

// Gathers a sublist from one buffer into another.
NodeId write_route(Program& program, const RouteStep& route, const Row& row, Buffer from, Buffer to);

}  // namespace tiezip::native
