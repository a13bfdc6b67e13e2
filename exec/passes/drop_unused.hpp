#pragma once

#include "exec/plan/plan.hpp"

namespace tiezip {

// Drops the procedures and routines that the main routine does not lead to, and makes equal ones one.
Plan drop_unused(Plan plan);

}  // namespace tiezip
