#include "prover/smt/zero_one.hpp"

#include <map>

#include <fmt/core.h>

#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

// The image of a formula under a monotone map to the truth values.
class Threshold {
 public:
  explicit Threshold(TermStore& store) : store_(store) {}

  // An image that follows from the premise.
  Term of_premise(const Equation& premise) { return of_equation(premise, true); }
  // One that fails for some threshold if the conclusion does, or no term.
  Term of_conclusion(const Equation& conclusion) { return of_equation(conclusion, false); }

  bool has_comparators() const { return has_comparators_; }

  Assignment numbers_from(const Assignment& truths) const {
    Assignment numbers;
    for (const auto& [term, image] : images_) {
      if (term.is(Kind::Variable) && truths.contains(image))
        numbers[term] = convert(truths.at(image), Base::Bool, term.type());
    }
    return numbers;
  }

 private:
  Term beyond_reach(bool is_premise) { return is_premise ? store_.boolean(true) : Term(); }

  Term of_equation(const Equation& equation, bool is_premise) {
    if (equation.right == store_.boolean(true)) return of_condition(equation.left, is_premise);
    if (!equation.left.type().is_in(kTotalOrders)) return beyond_reach(is_premise);
    return store_.apply(Op::Equal, {of_element(equation.left), of_element(equation.right)});
  }

  Term of_condition(Term condition, bool is_premise) {
    const auto [known, is_new] = conditions_.try_emplace({condition, is_premise});
    if (is_new) known->second = translate_condition(condition, is_premise);
    return known->second;
  }

  Term translate_condition(Term condition, bool is_premise) {
    if (condition.is(Kind::Constant)) return condition;
    if (condition.is(Op::GreaterEqual))
      return of_condition(store_.apply(Op::LessEqual, {condition[1], condition[0]}), is_premise);
    if (condition.is(Op::And) || (is_premise && condition.is(Op::Or))) {
      const Term left = of_condition(condition[0], is_premise);
      const Term right = of_condition(condition[1], is_premise);
      return left && right ? store_.apply(condition.op(), {left, right}) : Term();
    }
    const bool compares =
        condition.is(Op::Equal) || condition.is(Op::LessEqual) || (is_premise && condition.is(Op::Less));
    if (!compares || !condition[0].type().is_in(kTotalOrders)) return beyond_reach(is_premise);
    return store_.apply(condition.is(Op::Equal) ? Op::Equal : Op::LessEqual,
                        {of_element(condition[0]), of_element(condition[1])});
  }

  Term of_element(Term element) {
    if (const auto known = images_.find(element); known != images_.end()) return known->second;
    has_comparators_ = has_comparators_ || is_comparator(element);
    const Term image = is_comparator(element)
                           ? store_.apply(element.is(Op::Larger) ? Op::Or : Op::And,
                                          {of_element(element[0]), of_element(element[1])})
                           : store_.variable(fmt::format("above@{}", element.id()), Base::Bool);
    return images_[element] = image;
  }

  TermStore& store_;
  Substitution images_;
  std::map<std::pair<Term, bool>, Term> conditions_;
  bool has_comparators_ = false;
};

}  // namespace

Answer decide_by_zero_one(TermStore& store, const ScalarFormula& formula, Budget& budget) {
  Threshold threshold(store);
  const Term truth = store.boolean(true);
  ScalarFormula image{.premises = {ScalarFormula()}};
  for (const Equation& conclusion : formula.conclusions) {
    image.conclusions.push_back({threshold.of_conclusion(conclusion), truth});
    if (!image.conclusions.back().left) return {};
  }
  if (!threshold.has_comparators()) return {};
  for (const ScalarFormula& premise : formula.premises) {
    if (!premise.is_plain()) continue;
    for (const Equation& equation : premise.conclusions)
      image.premises[0].conclusions.push_back({threshold.of_premise(equation), truth});
  }
  const Answer answer = decide(image, budget, 0);
  return {.outcome = answer.outcome, .model = threshold.numbers_from(answer.model)};
}

}  // namespace tiezip
