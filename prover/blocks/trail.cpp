#include "prover/blocks/trail.hpp"

#include "prover/blocks/step_finder.hpp"
#include "prover/blocks/tidy.hpp"

namespace tiezip::outline {
namespace {

constexpr std::uint64_t kWorkOfOneLine = 3000;
constexpr std::size_t kMostStepsInOneLine = 12;

}  // namespace

Trail::Trail(TermStore& store, Term start) : store_(store), untidy_(start), terms_{tidy(store, start)} {}

void Trail::add(const Step& step, const std::string& name, const Goal& goal) {
  untidy_ = take_step(store_, untidy_, step);
  const Term next = tidy(store_, untidy_);
  if (next == end()) return;
  terms_.push_back(next);
  links_.push_back({{.reason = step.reason, .rule = name}});
  if (step.reason == Reason::Fact) links_.back().fact = *goal.fact(step.rule);
}

void Trail::go_back_along(Trail& other) {
  terms_.insert(terms_.end(), other.terms_.rbegin() + 1, other.terms_.rend());
  links_.insert(links_.end(), other.links_.rbegin(), other.links_.rend());
  other.terms_.resize(1);
  other.links_.clear();
}

std::size_t Trail::end_of_run(std::size_t first) const {
  std::set<std::string> rules;
  std::size_t last = first;
  for (; last < links_.size() && last < first + kMostStepsInOneLine; ++last) {
    if (links_[last].step.reason != Reason::Algebra) rules.insert(justification_of(links_[last].step));
    if (rules.size() > 1) break;
  }
  return last;
}

bool Trail::is_one_line(ProofKernel& kernel, const Goal& goal, std::size_t first, std::size_t last) const {
  Reasons reasons;
  for (const auto& [step, fact] : std::span(links_).subspan(first, last - first)) {
    reasons.algebra |= step.reason == Reason::Algebra;
    reasons.evaluation |= step.reason == Reason::Evaluation;
    if (!step.rule.empty()) reasons.built_in.insert(step.rule);
    if (fact) reasons.warrants = {{*fact}};
  }
  try {
    Budget budget = Budget().limited_to(kWorkOfOneLine);
    return find_hops(kernel, goal, reasons, terms_[first], terms_[last], budget).has_value();
  } catch (const Stopped&) {
    return false;
  }
}

std::string Trail::justification(std::size_t first, std::size_t last) const {
  std::string rule;
  std::string algebra;
  for (const Link& link : std::span(links_).subspan(first, last - first))
    (link.step.reason == Reason::Algebra ? algebra : rule) = justification_of(link.step);
  return rule + (rule.empty() || algebra.empty() ? "" : ", ") + algebra;
}

std::vector<Line> Trail::lines(ProofKernel& kernel, const Goal& goal) const {
  std::vector<Line> lines{{writable(store_, terms_[0], goal.variables), ""}};
  for (std::size_t first = 0, last = 0; first < links_.size(); first = last) {
    last = end_of_run(first);
    while (last > first + 1 && !is_one_line(kernel, goal, first, last)) --last;
    lines.push_back({writable(store_, terms_[last], goal.variables), justification(first, last)});
  }
  return lines;
}

}  // namespace tiezip::outline
