#pragma once

#include "exec/plan/plan.hpp"

namespace tiezip {

// Makes one stage of two, where the second reads nothing but the first's columns, and nothing else reads
// those.
Plan fuse_stages(Plan plan);

// Makes one step of two maps in a row, and moves a permutation of a half into the split beside it.
Plan fuse_steps(Plan plan);

}  // namespace tiezip
