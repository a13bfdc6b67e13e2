#pragma once

#include "exec/plan/plan.hpp"

namespace tiezip::cube {

// The operations that follow the same number of calls. No group in one needs another's results.
struct Wave {
  std::vector<const Operation*> local;
  std::vector<const CallGroup*> groups;
};

std::vector<Wave> waves_of(const Routine& routine);

}  // namespace tiezip::cube
