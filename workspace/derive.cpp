#include "workspace/derive.hpp"

#include <fmt/core.h>

#include "prover/blocks/tidy.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/rules/normaliser.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/terms/print.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

constexpr std::uint64_t kWorkForOneStep = 50;
constexpr std::size_t kLongestLine = 4000;

}  // namespace

std::vector<Step> steps_to_normal_form(TermStore& store, Term term, std::size_t most_steps, Budget& budget) {
  RuleBook book(store);
  Budget work = budget.limited_to((std::min<std::uint64_t>(most_steps, UINT32_MAX) + 1) * kWorkForOneStep);
  Normaliser normaliser(book, work);
  std::vector<Step> steps;
  try {
    const Term result = normaliser.as_ties(normaliser.normal(term, &steps), &steps);
    // No rule spells out a repeated scalar.
    const Term closed = without_blanks(store, result, {});
    const Term value = closed.has_variables()
                           ? result
                           : store.constant(Evaluator(store, budget).evaluate(closed), result.type());
    if (value != result) steps.push_back({.reason = Reason::Evaluation, .from = result, .to = value});
    if (steps.size() <= most_steps) return steps;
  } catch (const Stopped& stopped) {
    if (stopped.reason() != StopReason::Work) throw;
  }
  throw Error(fmt::format("the calculation takes more than {} steps", most_steps),
              "raise --max-steps, take a shorter list, or use `tiezip eval` for the value alone");
}

void derive_expression(const Spec& spec, const std::string& expression, std::size_t most_steps,
                       Budget& budget, const std::function<void(const std::string&)>& line) {
  TermStore store;
  Specialiser specialiser(spec, store, Purpose::Proving);
  Term term = specialiser.open_expression(expression);
  const std::vector<Step> steps = steps_to_normal_form(store, term, most_steps, budget);
  const PrintOptions options{.limit = kLongestLine};
  const std::vector<Term> variables = variables_of(term);
  std::string shown = to_source(term, options);
  line("  " + shown);
  bool may_have_blanks = std::ranges::any_of(variables, is_blank);
  for (const Step& step : steps) {
    budget.check();
    term = take_step(store, term, step);
    may_have_blanks = may_have_blanks || std::ranges::any_of(variables_of(step.to), is_blank);
    // Some steps, such as one into a template's instance, do not show in the text.
    if (std::string next =
            to_source(may_have_blanks ? without_blanks(store, term, variables) : term, options);
        next != shown || next.size() >= kLongestLine) {
      shown = std::move(next);
      line(fmt::format("= {}  -- {}", shown, justification_of(step)));
    }
  }
}

}  // namespace tiezip
