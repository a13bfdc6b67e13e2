#include "prover/claims/level_check.hpp"

#include <fmt/core.h>

#include "prover/levels/settle.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

// False if the instance is not shown to hold, and then `finding` says why.
bool check_instance(TermStore& store, const Statement& statement, const Levels& levels, Tester& tester,
                    Budget& budget, Finding& finding) {
  Budget unfolding = budget.limited_to(kUnfoldingWork);
  Instance instance = instantiate(store, statement, levels, unfolding);
  if (instance.is_excluded) return true;
  const Answer answer = settle(store, std::move(instance.formula), budget);
  if (answer.is_valid()) return true;
  finding.reason = "Z3 could not decide it";
  if (answer.outcome == Answer::Outcome::Unknown) return false;
  finding.reason = "Z3 has a model that the evaluator does not confirm";
  if (const Function* partial = first_partial_in(sides_of(statement)))
    finding.reason =
        fmt::format("it rests on `{}`, which is partial, and so unknown to the prover", partial->name);
  const World world = world_of_model(store, statement, instance.lists, answer.model, budget);
  if (tester.is_broken_by(world)) finding.counterexample = tester.counterexample(world);
  return false;
}

}  // namespace

std::optional<Interruption> interruption_of(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Stopped& stopped) {
    if (stopped.reason() == StopReason::Cancelled) throw;
    return Interruption{stopped.what(), stopped.reason() == StopReason::Time};
  } catch (const Error& error) {
    return Interruption{error.what()};
  } catch (const std::bad_alloc&) {
    return Interruption{"the memory ran out", true};
  }
}

Finding check_levels(TermStore& store, const Statement& statement, int top, Tester& tester, Budget& budget) {
  const LevelSpace space(statement.variables);
  Finding finding{.type = statement.element.to_string()};
  for (int height = space.lowest_height(); height <= std::max(top, space.lowest_height()); ++height) {
    bool holds = false;
    const auto interruption = interruption_of([&] {
      holds = space.for_each(height, [&](const Levels& levels) {
        return check_instance(store, statement, levels, tester, budget, finding);
      });
    });
    if (finding.counterexample)
      return {Verdict::Refuted, finding.type, finding.checked_to, finding.counterexample};
    if (interruption) finding.reason = interruption->reason;
    if (!holds) {
      finding.is_cut_short = interruption && interruption->may_differ_next_time;
      if (!space.is_single()) finding.reason = fmt::format("at level {}, {}", height, finding.reason);
      break;
    }
    finding.verdict = Verdict::Checked;
    finding.checked_to = height;
  }
  return finding;
}

}  // namespace tiezip
