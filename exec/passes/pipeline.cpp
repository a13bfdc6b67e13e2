#include "exec/passes/pipeline.hpp"

#include "exec/passes/absorb_flips.hpp"
#include "exec/passes/drop_unused.hpp"
#include "exec/passes/fuse.hpp"
#include "exec/plan/general/lower_general.hpp"
#include "exec/plan/lower.hpp"
#include "exec/plan/validate.hpp"

namespace tiezip {
namespace {

Plan lower_any(TermStore& store, const Abstraction& function, std::span<const int> levels, Budget& budget) {
  Analysis analysis = analyse(store, function);
  if (analysis.obstacle) return lower_general(store, function, levels, budget);
  return lower(store, verify_factors(store, std::move(analysis), budget), levels.front());
}

}  // namespace

Plan make_plan(TermStore& store, const Abstraction& function, std::span<const int> levels, Budget& budget,
               const PipelineOptions& options) {
  const std::vector<std::function<Plan(Plan)>> passes{
      fuse_stages,
      fuse_steps,
      [&](Plan plan) { return absorb_flips(std::move(plan), budget); },
      drop_unused,
  };
  Plan plan = lower_any(store, function, levels, budget);
  for (const auto& pass : passes) {
    if (options.validates_each_pass) validate(plan);
    plan = pass(std::move(plan));
  }
  validate(plan);
  return plan;
}

}  // namespace tiezip
