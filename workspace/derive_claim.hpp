#pragma once

#include <optional>

#include "rewriter/base/budget.hpp"
#include "rewriter/modules/spec.hpp"

namespace tiezip {

struct Derivation {
  std::string blocks;                 // one for each claim that is proved
  std::vector<std::string> unproved;  // where each other claim is stuck
};

// The proof of a theorem, or those of the claims that are generated for a family; nothing if `name` is
// neither. Throws ClaimFailed if a test shows that the theorem is false, and Stopped unless it is the time
// that runs out.
std::optional<Derivation> derive_claim(const Spec& spec, const std::string& name, Budget& budget);

}  // namespace tiezip
