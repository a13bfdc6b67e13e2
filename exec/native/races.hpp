#pragma once

#include <span>
#include <vector>

namespace tiezip::native {

// The elements of one array that one iteration of some parallel loops touches: `origin`, plus each of those
// loops' counters times its stride, plus any setting of the inner loops' counters times theirs.
struct Footprint {
  struct InnerLoop {
    long count = 1;
    long stride = 0;
    friend auto operator<=>(const InnerLoop&, const InnerLoop&) = default;
  };
  int array = 0;
  bool writes = false;
  long origin = 0;
  std::vector<long> strides;
  std::vector<InnerLoop> inner;
  friend auto operator<=>(const Footprint&, const Footprint&) = default;
};

// The parallel loops have these counts, innermost first. Throws ClaimFailed unless the dependence tests show
// that no iteration touches what another writes.
void require_race_free(std::vector<long> counts, std::vector<Footprint> footprints);

}  // namespace tiezip::native
