#include "prover/levels/hypotheses.hpp"

#include <fmt/core.h>

#include "prover/levels/instance.hpp"
#include "prover/smt/solver.hpp"
#include "prover/smt/validity.hpp"
#include "rewriter/terms/traversal.hpp"
#include "rewriter/terms/unfold.hpp"

namespace tiezip {
namespace {

constexpr int kHeightsTried = 5;
constexpr int kListedLevels = 64;

// The hypotheses at no particular level: a length is any power of two, a list stands for its first element,
// and whatever else depends on a list is unknown.
class Outline {
 public:
  explicit Outline(TermStore& store) : store_(store) {}

  void add(const Proposition& hypothesis) {
    const auto is_scalar = [](Term term) { return term.type().is_scalar(); };
    if (std::ranges::all_of(subterms(sides_of(hypothesis)), is_scalar)) return facts_.push_back(hypothesis);
    if (!hypothesis.bound.empty() || !hypothesis.premises.empty() ||
        !hypothesis.left.type().element().is_scalar()) {
      is_faithful_ = false;
      return;
    }
    facts_.push_back(
        {.left = first_of(hypothesis.left), .right = hypothesis.right ? first_of(hypothesis.right) : Term()});
  }

  Consistency consistency(Budget& budget) {
    Evaluator evaluator(store_, budget);
    ScalarFormula denial{.conclusions = {{store_.boolean(false), store_.boolean(true)}}};
    for (const Proposition& fact : facts_)
      denial.premises.push_back(unfold_proposition(store_, evaluator, fact, {}));
    const Answer answer = decide(denial, budget, kScalarEffort);
    if (answer.is_valid()) return Consistency::Contradictory;
    const auto is_length = [&](Term length) {
      const auto value = answer.model.at(length).as<Integer>();
      return (value & (value - 1)).is_zero();
    };
    return answer.is_exact && is_faithful_ && std::ranges::all_of(lengths_, is_length) ? Consistency::Met
                                                                                       : Consistency::Open;
  }

 private:
  Term first_of(Term term) {
    if (const auto known = firsts_.find(term); known != firsts_.end()) return known->second;
    const Term first = find_first(term);
    return firsts_[term] = first;
  }

  Term find_first(Term term) {
    is_faithful_ = is_faithful_ && term.type().is_scalar();
    if (term.is(Kind::Len)) return length(term[0].level(), term.type());
    if (term.is(Kind::First) || term.is(Kind::Single) || term.is(Kind::Join) || term.is(Kind::Inv) ||
        term.is(Kind::Fill))
      return first_of(term[0]);
    const bool is_scalar_step =
        term.type().is_scalar() && std::ranges::all_of(term.operands(), &Type::is_scalar, &Term::type);
    if (!term.is_lifted() && !is_scalar_step) {
      is_faithful_ = false;
      return store_.variable(fmt::format("unknown@{}", term.id()), term.type().element());
    }
    std::vector<Term> operands;
    for (const Term operand : term.operands()) operands.push_back(first_of(operand));
    return store_.rebuild(term, operands);
  }

  Term power_of_two(int level) { return store_.integer(shift_left(Integer(1), level), Base::Int); }

  Term length(Level level, Type atom) {
    if (level.is_constant()) return store_.convert(power_of_two(level.offset), atom);
    const Term length = store_.variable(fmt::format("length@{}", level.variable), Base::Int);
    if (lengths_.insert(length).second) {
      const Term remainder = store_.apply(Op::Modulo, {length, power_of_two(kListedLevels)});
      Term any = store_.apply(Op::And, {store_.apply(Op::Greater, {length, power_of_two(0)}),
                                        store_.apply(Op::Equal, {remainder, store_.integer(0, Base::Int)})});
      for (int listed = 0; listed < kListedLevels; ++listed)
        any = store_.apply(Op::Or, {store_.apply(Op::Equal, {length, power_of_two(listed)}), any});
      facts_.push_back({.left = any});
    }
    return store_.convert(store_.apply(Op::Multiply, {power_of_two(level.offset), length}), atom);
  }

  TermStore& store_;
  std::vector<Proposition> facts_;
  Substitution firsts_;
  std::unordered_set<Term> lengths_;
  bool is_faithful_ = true;  // a model of the outline is one of the hypotheses
};

}  // namespace

Statement denial_of_hypotheses(TermStore& store, Statement statement) {
  statement.goals = {{.left = store.boolean(false)}};
  return statement;
}

std::optional<int> first_open_height(TermStore& store, const Statement& statement, int top, Budget& budget) {
  const Statement denial = denial_of_hypotheses(store, statement);
  const auto is_ruled_out = [&](const Levels& levels) {
    Budget unfolding = budget.limited_to(kUnfoldingWork);
    const Instance instance = instantiate(store, denial, levels, unfolding);
    return instance.is_excluded || decide(instance.formula, budget, kScalarEffort).is_valid();
  };
  const LevelSpace space(statement.variables);
  for (int height = space.lowest_height(); height <= std::max(top, space.lowest_height()); ++height) {
    if (statement.hypotheses.empty() || !space.for_each(height, is_ruled_out)) return height;
  }
  return std::nullopt;
}

Consistency consistency_of(TermStore& store, const Statement& statement, Budget& budget) {
  Outline outline(store);
  for (const Proposition& hypothesis : statement.hypotheses) outline.add(hypothesis);
  const Consistency in_outline = outline.consistency(budget);
  if (in_outline == Consistency::Contradictory) return in_outline;

  const Statement denial = denial_of_hypotheses(store, statement);
  // A model gives a partial function any values, which need not be its own.
  const bool trusts_models = first_partial_in(sides_of(denial)) == nullptr;
  const LevelSpace space(statement.variables);
  bool is_denied = true;
  for (int height = space.lowest_height(); height < space.lowest_height() + kHeightsTried; ++height) {
    const bool is_open = space.for_each(height, [&](const Levels& levels) {
      const Instance instance = instantiate(store, denial, levels, budget);
      if (instance.is_excluded) return true;
      const Answer answer = decide(instance.formula, budget, kScalarEffort);
      is_denied = is_denied && answer.is_valid();
      return !trusts_models || !answer.is_exact || !instance.has_all_hypotheses;
    });
    if (!is_open) return Consistency::Met;
  }
  if (trusts_models && in_outline == Consistency::Met) return Consistency::MetHigherUp;
  return is_denied && space.is_single() ? Consistency::Contradictory : Consistency::Open;
}

}  // namespace tiezip
