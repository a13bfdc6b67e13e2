#include "workspace/views/decomposition.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "prover/claims/claims.hpp"
#include "prover/claims/generated_claims.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "workspace/verify_report.hpp"

namespace tiezip {
namespace {

using Factor = DecompositionStep::Factor;

std::string kind_of(const Explanation& explanation) {
  std::string order;
  if (explanation.stages.size() == 1) {
    const std::optional<int> known = explanation.stages[0].order;
    order = known ? fmt::format(" Its order is {}.", *known) : " It is mutually recursive.";
  }
  switch (explanation.function_class) {
    case FunctionClass::Scalar: return "It works on each element alone, so no node sends a message.";
    case FunctionClass::Hdf:
      return "It and its callees join with the constructor that they split with." + order;
    case FunctionClass::Cdf:
      return "It and its callees split with one constructor and join with the other." + order;
    case FunctionClass::Mixed: return "Its family has both HDFs and CDFs, which call each other.";
    case FunctionClass::Composition:
      return "It applies HDFs, CDFs and local functions to each other's results.";
    default: return "It is outside the templates, so no theorem bounds its rounds.";
  }
}

std::string definition_of(const Spec& spec, const std::string& expression) {
  const auto meanings = spec.scope.find(expression.substr(0, expression.find(' ')));
  if (meanings == spec.scope.end() || meanings->second.size() != 1) return "";
  std::vector<std::string_view> clauses;
  for (const ast::Clause& clause : meanings->second[0]->clauses) clauses.push_back(clause.span.text());
  return fmt::to_string(fmt::join(clauses, "\n"));
}

// The steps of one call of a template.
class Stepper {
 public:
  Stepper(TermStore& store, const TemplateCall& call, const ExplainedFactors& names,
          const CheckLimits& limits)
      : store_(store), factors_(call.factors), names_(names) {
    for (const Statement& claim : claims_of_factors(store, call.whole, call.factors)) {
      findings_.push_back(check_generated(store, claim, limits));
      if (limits.cancelled && *limits.cancelled) throw Stopped(StopReason::Cancelled);
    }
  }

  std::vector<DecompositionStep> steps() const {
    const Factor up = running(names_.up, Caption::Phase::Up, factors_.up);
    const std::string split = fmt::format("{} = {} . {}", names_.call, names_.up, names_.down);
    if (names_.permutation) {
      return {
          {names_.call,
           {up,
            {*names_.permutation, Caption::Phase::Moving, "at most 2 * n"},
            running(*names_.split, Caption::Phase::Down, factors_.down)},
           "Mixed family",
           fmt::format("{} = {} . {} . {}", names_.call, names_.up, *names_.permutation, *names_.split),
           "The work before the recursive calls comes first, and the work after them last. Between the two "
           "stands one permutation, which does not depend on the data.",
           findings_[0]},
          bound("Bound", "the permutation is routed in at most 2 * n")};
    }
    if (!names_.homogeneous) {
      return {{names_.call,
               {up, running(names_.down, Caption::Phase::Down, factors_.down)},
               "Theorem 6",
               split,
               "All the work before the recursive calls can be done first, on the way down, and all the work "
               "after them on the way up. Each phase is a single pass over the bits of a node's label.",
               findings_[0]},
              bound("Theorem 11", "nothing stands between them")};
    }
    const Family inversion{.root = {FamilyCall::Form::Inv}};
    return {
        {names_.call,
         {up, {names_.down, Caption::Phase::Down}},
         "Theorem 9",
         split,
         "The work before the recursive calls comes apart from the work after them. But the top-down factor "
         "still splits one way and joins the other, so it would move elements at every level.",
         findings_[0]},
        {names_.call,
         {up, running("inv", Caption::Phase::Moving, inversion),
          running(*names_.homogeneous, Caption::Phase::Down, *factors_.homogeneous)},
         "Theorem 10",
         fmt::format("inv . {} = {}", names_.down, *names_.homogeneous),
         "All those moves add up to one bit reversal, which is its own inverse. What is left of the top-down "
         "factor joins as it splits, so it runs in place.",
         findings_[1]},
        bound("Theorem 12", "the bit reversal takes at most n")};
  }

 private:
  Factor running(const std::string& name, Caption::Phase phase, const Family& family) const {
    return {name, phase, rounds_formula(store_, family)};
  }

  DecompositionStep bound(const std::string& theorem, std::string_view between) const {
    return {
        names_.call,
        {},
        theorem,
        fmt::format("{} takes at most {} * n rounds on 2^n nodes", names_.call, rounds_per_level(factors_)),
        fmt::format("A label has n bits, and all subcubes work at once. So the top-down and bottom-up phases "
                    "take at most n rounds each, and {}.",
                    between),
        check_rounds(store_, factors_, findings_)};
  }

  TermStore& store_;
  const Factors& factors_;
  const ExplainedFactors& names_;
  std::vector<Finding> findings_;
};

}  // namespace

Decomposition decompose(const Spec& spec, const std::string& expression, const std::atomic<bool>* cancelled) {
  Decomposition decomposition{explain(spec, expression)};
  const Explanation& explanation = decomposition.explanation;
  decomposition.kind = kind_of(explanation);
  decomposition.definition = definition_of(spec, expression);
  if (explanation.stages.empty()) return decomposition;
  TermStore store;
  Specialiser specialiser(spec, store, Purpose::Proving);
  const Analysis analysis = analyse(store, specialiser.generic_function(expression));
  for (std::size_t i = 0; i < explanation.stages.size(); ++i) {
    const Stepper stepper(store, analysis.calls[i], explanation.stages[i], {.cancelled = cancelled});
    std::ranges::move(stepper.steps(), std::back_inserter(decomposition.steps));
  }
  return decomposition;
}

std::string grounds_of(const Finding& finding) {
  std::vector<std::string> sentences;
  if (finding.verdict == Verdict::Proved) sentences.emplace_back("Proved for every level.");
  if (finding.checked_to)
    sentences.push_back(
        fmt::format("Levels 0 to {} are checked one by one, with normal forms and Z3.", *finding.checked_to));
  if (!finding.type.empty()) sentences.push_back("Elements: " + finding.type + ".");
  std::vector<std::string> lines = details_of(finding);
  lines.insert(lines.begin(), fmt::to_string(fmt::join(sentences, " ")));
  return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace tiezip
