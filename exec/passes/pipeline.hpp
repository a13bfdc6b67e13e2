#pragma once

#include "exec/plan/plan.hpp"
#include "rewriter/base/budget.hpp"
#include "rewriter/terms/abstraction.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

struct PipelineOptions {
  bool validates_each_pass = false;  // else only the last
  // For the native engine, which would permute a whole list to run two procedures on interleaved halves. Such
  // functions become routines instead.
  bool forks_only_ties = false;
  // For a run that is watched: two functions that do the same keep their own procedures, and so their
  // captions.
  bool keeps_names = false;
};

// What make_plan() does to a plan once it is lowered.
Plan run_passes(Plan plan, Budget& budget, const PipelineOptions& options = {});

// The plan that the engines run, for a function that calls no partial one, with one level for each parameter.
// Inside the templates it comes from verified factors, and has their guarantee. Throws ClaimFailed for a
// refuted factor, and Error for a root of unity that a modulus lacks.
Plan make_plan(TermStore& store, const Abstraction& function, std::span<const int> levels, Budget& budget,
               const PipelineOptions& options = {});

}  // namespace tiezip
