#pragma once

#include "exec/plan/plan.hpp"
#include "rewriter/base/budget.hpp"

namespace tiezip {

// Takes complemented index bits, such as a reversal's, into the exchanges before or after them, which then
// swap their outputs or their inputs. A rewrite is kept only if FlipChecker accepts it.
Plan absorb_flips(Plan plan, Budget& budget);

}  // namespace tiezip
