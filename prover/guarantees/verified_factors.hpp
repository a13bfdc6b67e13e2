#pragma once

#include "rewriter/base/budget.hpp"
#include "rewriter/templates/analysis.hpp"

namespace tiezip {

// An analysis with no obstacle, all of whose factors have passed the prover. Only verify_factors() makes one,
// and exec takes factors in no other form.
class VerifiedFactors {
 public:
  const Analysis& analysis() const { return analysis_; }

 private:
  friend VerifiedFactors verify_factors(TermStore& store, Analysis analysis, Budget& budget);
  explicit VerifiedFactors(Analysis analysis) : analysis_(std::move(analysis)) {}

  Analysis analysis_;
};

// Throws ClaimFailed unless the generated claims of each call hold.
VerifiedFactors verify_factors(TermStore& store, Analysis analysis, Budget& budget);

}  // namespace tiezip
