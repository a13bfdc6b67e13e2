#include "rewriter/rules/step.hpp"

#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

// Gives a blank to each list of which only the length matters. Fails if anything else is left open.
bool complete(TermStore& store, const Rule& rule, Term result, Bindings& bindings) {
  const auto is_open = [&](Term term) { return rule.binds(term) && !bindings.find(term); };
  if (is_open(result)) return false;
  std::vector<Term> lengths;
  for (const Term term : subterms(result, &Term::has_variables)) {
    if (term.type().is_list() && rule.binds(term.level()) && !bindings.find(term.level().variable))
      return false;
    for (std::size_t i = 0; i < term.operands().size(); ++i) {
      if (!is_open(term[i])) continue;
      if (!is_length_operand(term, i)) return false;
      lengths.push_back(term[i]);
    }
  }
  for (const Term list : lengths)
    bindings.terms.emplace_back(list, blank(store, map_levels(list.type(), bindings)));
  return true;
}

}  // namespace

Term subterm_at(Term term, std::span<const std::size_t> position) {
  for (const std::size_t index : position) {
    if (index >= term.operands().size()) return {};
    term = term[index];
  }
  return term;
}

Term replace_at(TermStore& store, Term term, std::span<const std::size_t> position, Term replacement) {
  if (position.empty()) return replacement;
  std::vector<Term> operands(term.operands().begin(), term.operands().end());
  Term& operand = operands.at(position.front());
  operand = replace_at(store, operand, position.subspan(1), replacement);
  return store.rebuild(term, operands);
}

std::string justification_of(const Step& step) {
  const char* way = step.direction == Direction::Backward ? ", backwards" : "";
  switch (step.reason) {
    case Reason::Definition: return "definition of " + step.rule + way;
    case Reason::Arithmetic: return "arithmetic";
    case Reason::Algebra: return "algebra";
    case Reason::Evaluation: return "evaluation";
    default: return step.rule + way;
  }
}

Term take_step(TermStore& store, Term term, const Step& step) {
  if (!step.from || !step.to || subterm_at(term, step.position) != step.from ||
      step.from.type() != step.to.type())
    throw IllTyped("a step does not fit its term");
  return replace_at(store, term, step.position, step.to);
}

Term take_steps(TermStore& store, Term term, std::span<const Step> steps) {
  for (const Step& step : steps) term = take_step(store, term, step);
  return term;
}

std::vector<Step> reversed(std::span<const Step> steps) {
  std::vector<Step> back(steps.rbegin(), steps.rend());
  for (Step& step : back) {
    std::swap(step.from, step.to);
    step.direction = step.direction == Direction::Forward ? Direction::Backward : Direction::Forward;
  }
  return back;
}

void append_at(std::vector<Step>& steps, const Position& position, std::span<const Step> inner) {
  for (const Step& step : inner) {
    Position& whole = steps.emplace_back(step).position;
    whole.insert(whole.begin(), position.begin(), position.end());
  }
}

Term rewrite(TermStore& store, const Rule& rule, Direction direction, Term term) {
  if (!rule.premises.empty()) return {};
  const Term pattern = direction == Direction::Forward ? rule.left : rule.right;
  const Term result = direction == Direction::Forward ? rule.right : rule.left;
  const bool is_lifted = term.type().is_list() && pattern.type().is_scalar();
  Bindings bindings;
  const bool matches = is_lifted ? match_lifted(rule, pattern, term, bindings) && lifts(rule)
                                 : match(rule, pattern, term, bindings);
  if (!matches || !complete(store, rule, result, bindings)) return {};
  if (!is_lifted) return instantiate(store, result, bindings);
  return fill_to(store, instantiate_lifted(store, result, bindings), term.type());
}

}  // namespace tiezip
