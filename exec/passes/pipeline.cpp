#include "exec/passes/pipeline.hpp"

#include "exec/passes/absorb_flips.hpp"
#include "exec/passes/defer_moves.hpp"
#include "exec/passes/drop_unused.hpp"
#include "exec/passes/fuse.hpp"
#include "exec/passes/relabel.hpp"
#include "exec/plan/general/lower_general.hpp"
#include "exec/plan/lower.hpp"
#include "exec/plan/steps.hpp"
#include "exec/plan/validate.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

// A composition with its lengths put in, so that the analysis drops the branches that they rule out.
Abstraction with_lengths(TermStore& store, const Analysis& analysis, int level) {
  const int variable = level - analysis.function.parameters.front().level().offset;
  return {analysis.function.parameters, transform(store, analysis.body, [&](Term term) {
            if (!term.is(Kind::Len)) return Term();
            const Level counted = term[0].level();
            return store.integer(
                shift_left(Integer(1), counted.offset + (counted.is_constant() ? 0 : variable)), term.type());
          })};
}

bool chooses_a_list(Term term) { return term.is(Op::If) && !term.is_lifted() && term.type().is_list(); }

// Whether each fork of a zip only moves elements, and can wait. That shows once the passes have found the
// moves.
bool forks_can_wait(const Plan& plan) {
  const Plan deferred = defer_moves(plan);
  return deferred.main.operations.size() > plan.main.operations.size() && !forks_a_zip(deferred);
}

Plan plan_any(TermStore& store, const Abstraction& function, std::span<const int> levels, Budget& budget,
              const PipelineOptions& options) {
  Analysis analysis = analyse(store, function);
  if (!analysis.obstacle && std::ranges::any_of(subterms(analysis.body), chooses_a_list))
    analysis = analyse(store, with_lengths(store, analysis, levels.front()));
  const bool is_native = options.forks_only_ties;
  Plan plan = analysis.obstacle
                  ? lower_general(store, function, levels, budget, {.keeps_states = is_native})
                  : lower(store, verify_factors(store, std::move(analysis), budget), levels.front());
  const bool is_allowed = !is_native || !forks_a_zip(plan);
  const bool has_chain = is_native && std::ranges::any_of(plan.procedures, [&](const Procedure& procedure) {
                           return is_shuffled_chain(plan, procedure.steps);
                         });
  plan = run_passes(std::move(plan), budget, options);
  if (!has_chain && (is_allowed || forks_can_wait(plan))) return plan;
  return run_passes(lower_general(store, function, levels, budget, {true, true}), budget, options);
}

}  // namespace

Plan run_passes(Plan plan, Budget& budget, const PipelineOptions& options) {
  const auto absorb = [&](Plan flipping) { return absorb_flips(std::move(flipping), budget); };
  const auto drop = [&](Plan whole) { return drop_unused(std::move(whole), options.keeps_names); };
  // Relabelling can leave complemented bits on their own where there were none.
  const std::vector<std::function<Plan(Plan)>> passes{fuse_stages, fuse_steps, absorb, relabel, absorb, drop};
  for (const auto& pass : passes) {
    if (options.validates_each_pass) validate(plan);
    plan = pass(std::move(plan));
  }
  return plan;
}

Plan make_plan(TermStore& store, const Abstraction& function, std::span<const int> levels, Budget& budget,
               const PipelineOptions& options) {
  Plan plan = plan_any(store, function, levels, budget, options);
  validate(plan);
  return plan;
}

}  // namespace tiezip
