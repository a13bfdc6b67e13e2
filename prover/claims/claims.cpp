#include "prover/claims/claims.hpp"

#include "prover/blocks/block_text.hpp"
#include "prover/claims/generated_claims.hpp"
#include "prover/claims/level_check.hpp"
#include "prover/levels/hypotheses.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/terms/print.hpp"

namespace tiezip {
namespace {

constexpr TestPlan kFirstTest{.top_level = 4,
                              .trials_per_level = 16,
                              .work_per_level = 20000,
                              .work_per_trial = 100000,
                              .law_worlds = 16};
constexpr TestPlan kDeepTest{.top_level = 10,
                             .trials_per_level = 300,
                             .work_per_level = 400000,
                             .work_per_trial = 1500000,
                             .law_worlds = 64};
constexpr double kProofShare = 0.5;

Finding refutation(const Statement& statement, Counterexample counterexample) {
  return {.verdict = Verdict::Refuted,
          .type = statement.element.to_string(),
          .counterexample = std::move(counterexample)};
}

// Runs one stage of a check. What stops it leaves its mark on the finding, and no verdict.
void run_stage(Finding& finding, const std::function<void()>& stage) {
  const std::optional<Interruption> interruption = interruption_of(stage);
  if (!interruption) return;
  finding.reason = interruption->reason;
  finding.is_cut_short = finding.is_cut_short || interruption->may_differ_next_time;
}

Proposition opposite_of(TermStore& store, Term condition) {
  const bool denies_equation = condition.is(Op::NotEqual) && condition[0].type() == condition[1].type() &&
                               !condition[0].type().element().is_in(kFloats);
  if (denies_equation) return {.left = condition[0], .right = condition[1]};
  return {.left = store.apply(Op::Not, {condition})};
}

// The search finds lemmas for a goal, not for a fact, so each condition also gets a turn as the goal.
bool proves_contradiction(TermStore& store, const Statement& statement, Budget& budget) {
  if (prove(store, denial_of_hypotheses(store, statement), {}, {}, budget).theorem) return true;
  for (std::size_t i = 0; i < statement.hypotheses.size(); ++i) {
    const Proposition& hypothesis = statement.hypotheses[i];
    if (hypothesis.right || !hypothesis.bound.empty() || !hypothesis.premises.empty()) continue;
    Statement opposite = statement;
    opposite.hypotheses.erase(opposite.hypotheses.begin() + static_cast<std::ptrdiff_t>(i));
    opposite.goals = {opposite_of(store, hypothesis.left)};
    if (prove(store, opposite, {}, {}, budget).theorem) return true;
  }
  return false;
}

Consistency consistency_by_any_means(TermStore& store, const Statement& statement, Tester& tester,
                                     Budget& budget) {
  if (statement.hypotheses.empty() || tester.has_witness()) return Consistency::Met;
  if (const Consistency known = consistency_of(store, statement, budget); known != Consistency::Open)
    return known;
  tester.search(kDeepTest);
  if (tester.has_witness()) return Consistency::Met;
  return proves_contradiction(store, statement, budget) ? Consistency::Contradictory : Consistency::Open;
}

}  // namespace

Finding vacuity(const Statement& statement) {
  return {.verdict = Verdict::Vacuous,
          .type = statement.element.to_string(),
          .reason = "the hypotheses can never hold"};
}

bool is_vacuous(TermStore& store, const Statement& statement, Budget& budget) {
  return !statement.hypotheses.empty() &&
         consistency_of(store, statement, budget) == Consistency::Contradictory;
}

Finding check_example(const Spec& spec, const ast::Claim& example, const CheckLimits& limits) {
  Finding finding;
  std::exception_ptr fault;
  run_stage(finding, [&] {
    TermStore store;
    Specialiser specialiser(spec, store, Purpose::Running);
    const Statement statement = specialiser.statement(example);
    finding.type = statement.element.to_string();
    Budget budget = limits.budget();
    Evaluator evaluator(store, budget);
    evaluator.run_partial_functions();
    const auto value_of = [&](Term side) {
      try {
        return evaluator.evaluate(side);
      } catch (const Error&) {
        fault = std::current_exception();
        throw;
      }
    };
    for (const Proposition& goal : statement.goals) {
      const Type type = goal.left.type();
      const Value left = value_of(goal.left);
      const Value right = goal.right ? value_of(goal.right) : Value();
      if (goal.right ? close(left, right, type) : is_true_throughout(left)) continue;
      Counterexample wrong{.sides = {{to_source(goal.left, {.limit = 200}), to_source(left, type)}}};
      if (goal.right) wrong.sides.push_back({"expected", to_source(right, type)});
      finding = refutation(statement, std::move(wrong));
      return;
    }
    finding.verdict = Verdict::Proved;
  });
  if (fault) std::rethrow_exception(fault);
  return finding;
}

Finding start_theorem(TheoremProver& prover, const ast::Claim& theorem, const CheckLimits& limits) {
  Finding finding;
  run_stage(finding, [&] {
    Budget budget = limits.budget(kProofShare);
    const Statement& statement = prover.statement(theorem);
    finding.type = statement.element.to_string();
    Tester tester(prover.store(), statement, budget);
    if (const std::optional<World> world = tester.search(kFirstTest)) {
      finding = refutation(statement, tester.counterexample(*world));
      return;
    }
    const Consistency consistency = consistency_by_any_means(prover.store(), statement, tester, budget);
    if (consistency == Consistency::Contradictory) {
      finding = vacuity(statement);
    } else if (consistency != Consistency::Open) {
      const Attempt& attempt = prover.attempt(theorem, budget);
      if (attempt.theorem) finding.verdict = Verdict::Proved;
      if (!attempt.theorem) finding.stuck = stuck_text(prover.store(), attempt.stuck);
    }
  });
  if (finding.verdict != Verdict::Proved) prover.set_aside(theorem);
  return finding;
}

Finding finish_theorem(const Spec& spec, const ast::Claim& theorem, const Finding& started,
                       const CheckLimits& limits) {
  Finding finding{.type = started.type};
  run_stage(finding, [&] {
    Budget budget = limits.budget();
    TermStore store;
    Specialiser specialiser(spec, store, Purpose::Proving);
    const Statement statement = specialiser.statement(theorem);
    Budget testing = limits.budget(kProofShare);
    Tester tester(store, statement, testing);
    std::optional<World> world;
    Finding tested;
    run_stage(tested, [&] { world = tester.search(kDeepTest); });
    testing = budget;
    if (world) {
      finding = refutation(statement, tester.counterexample(*world));
      return;
    }
    const bool is_tested = statement.hypotheses.empty() || tester.has_witness();
    const Consistency consistency = is_tested ? Consistency::Met : consistency_of(store, statement, budget);
    if (consistency == Consistency::Contradictory) {
      finding = vacuity(statement);
      return;
    }
    const std::optional<int> open = first_open_height(store, statement, limits.max_level, budget);
    finding = check_levels(store, statement, limits.max_level, tester, budget);
    finding.is_cut_short = finding.is_cut_short || tested.is_cut_short;
    if (finding.verdict != Verdict::Checked) return;
    if (consistency == Consistency::Met && open && open <= finding.checked_to) return;
    finding.verdict = Verdict::Unknown;
    finding.reason = consistency == Consistency::Open
                         ? "no values were found for which the hypotheses hold"
                         : "the hypotheses hold only of longer lists than were checked";
  });
  if (finding.verdict == Verdict::Refuted || finding.verdict == Verdict::Vacuous) return finding;
  finding.stuck = started.stuck.empty() ? started.reason : started.stuck;
  finding.is_cut_short = finding.is_cut_short || started.is_cut_short;
  return finding;
}

Finding check_generated(TermStore& store, const Statement& claim, const CheckLimits& limits) {
  Budget budget = limits.budget();
  Finding proof;
  run_stage(proof, [&] {
    Budget proving = limits.budget(kProofShare);
    const Attempt attempt = prove(store, claim, {}, {}, proving);
    if (attempt.theorem) proof.verdict = Verdict::Proved;
    if (!attempt.theorem) proof.stuck = stuck_text(store, attempt.stuck);
  });
  Tester tester(store, claim, budget);
  Finding finding = check_levels(store, claim, limits.max_level, tester, budget);
  if (finding.verdict == Verdict::Refuted) return finding;
  if (proof.verdict == Verdict::Proved) {
    finding.verdict = Verdict::Proved;
    return finding;
  }
  finding.stuck = proof.stuck.empty() ? proof.reason : proof.stuck;
  finding.is_cut_short = finding.is_cut_short || proof.is_cut_short;
  run_stage(finding, [&] {
    if (const std::optional<World> world = tester.search(kDeepTest))
      finding = refutation(claim, tester.counterexample(*world));
  });
  return finding;
}

Finding check_rounds(TermStore& store, const Factors& factors, std::span<const Finding> of_factors) {
  Finding finding{.verdict = Verdict::Proved, .type = of_factors.front().type};
  if (const std::optional<std::string> fault = fault_in_rounds(store, factors))
    return {.verdict = Verdict::Refuted, .type = finding.type, .reason = *fault};
  for (const Finding& each : of_factors) {
    finding.is_cut_short = finding.is_cut_short || each.is_cut_short;
    if (each.verdict == Verdict::Proved) continue;
    if (each.verdict != Verdict::Checked)
      return {
          .type = finding.type, .reason = "the factors are not verified", .is_cut_short = each.is_cut_short};
    finding.verdict = Verdict::Checked;
    finding.checked_to = std::min(finding.checked_to.value_or(*each.checked_to), *each.checked_to);
  }
  return finding;
}

}  // namespace tiezip
