#pragma once

#include "exec/plan/plan.hpp"

namespace tiezip {

// The elements that all the steps compute or move, on any engine. Views and joins do not count.
double work_of(const Plan& plan);

}  // namespace tiezip
