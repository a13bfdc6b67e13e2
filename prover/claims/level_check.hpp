#pragma once

#include "prover/refute/tester.hpp"

namespace tiezip {

// Settles a statement at each height up to `top`, or at its lowest if that is higher. The verdict is Checked
// as far as it came, Refuted once the tester has confirmed a model, or Unknown. Throws Stopped only when
// cancelled.
Finding check_levels(TermStore& store, const Statement& statement, int top, Tester& tester, Budget& budget);

// Runs `work`, and gives the reason if time, memory or a limit stops it. Throws Stopped only when cancelled.
struct Interruption {
  std::string reason;
  bool may_differ_next_time = false;
};
std::optional<Interruption> interruption_of(const std::function<void()>& work);

}  // namespace tiezip
