#pragma once

#include "rewriter/base/error.hpp"
#include "rewriter/terms/function.hpp"

namespace tiezip {

struct CallSite {
  const Function* caller = nullptr;
  std::vector<Term> patterns;  // of the clause that makes the call
  Term call;
  Span span;
};

// Throws Error unless every cycle of these calls lowers the level of some list, so that none can go on for
// ever.
void require_descent(std::span<const CallSite> sites);

Error no_descent(const std::string& function, const Span& call);

}  // namespace tiezip
