#pragma once

#include "exec/plan/plan.hpp"

namespace tiezip {

// Drops the procedures and routines that the main routine does not lead to, and makes equal ones one.
// With `keeps_names`, the procedures of differently named functions are not equal.
Plan drop_unused(Plan plan, bool keeps_names = false);

}  // namespace tiezip
