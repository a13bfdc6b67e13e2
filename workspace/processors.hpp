#pragma once

#include <sched.h>

namespace tiezip {

// How many this process may run on.
inline int usable_processors() {
  cpu_set_t allowed;
  return ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace tiezip
