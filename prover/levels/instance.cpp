#include "prover/levels/instance.hpp"

#include <fmt/core.h>

#include "rewriter/base/limits.hpp"

namespace tiezip {
namespace {

constexpr int kAssumedListLevels = 2;

// Gives each list among the variables its elements, and returns them with the other variables.
std::vector<Term> spread(TermStore& store, std::span<const Term> variables, const Levels& levels,
                         Assignment& lists, Budget& budget) {
  std::vector<Term> scalars;
  for (const Term variable : variables) {
    if (!variable.type().is_list()) {
      scalars.push_back(variable);
      continue;
    }
    const std::size_t length = std::size_t{1} << std::min(level_at(variable.level(), levels), limits::kLevel);
    budget.spend(16 * length);
    std::vector<Value> items;
    for (std::size_t i = 0; i < length; ++i) {
      scalars.push_back(store.variable(fmt::format("{}@{}", variable.name(), i), variable.type().element()));
      items.push_back(symbolic_value(store, scalars.back()));
    }
    lists[variable] = Value::of_items(std::move(items));
  }
  return scalars;
}

bool is_false(const ScalarFormula& formula) {
  return formula.premises.empty() && std::ranges::any_of(formula.conclusions, [](const Equation& each) {
           return each.left.is(Kind::Constant) && each.right.is(Kind::Constant) &&
                  !same(each.left.value(), each.right.value(), each.left.type());
         });
}

// A hypothesis about all lists holds of those as long as the claim's own, and of short ones.
void assume_of_some_lists(TermStore& store, Evaluator& evaluator, const Proposition& hypothesis,
                          const Statement& statement, const Levels& levels, Instance& instance,
                          Budget& budget) {
  const auto shares_level = [&](Term bound) {
    return bound.type().is_list() && !bound.level().is_constant() &&
           std::ranges::any_of(statement.variables, [&](Term variable) {
             return variable.type().is_list() && variable.level().variable == bound.level().variable;
           });
  };
  if (std::ranges::any_of(hypothesis.premises, binds_lists) ||
      std::ranges::any_of(hypothesis.bound, shares_level))
    return;
  const LevelSpace space(hypothesis.bound);
  const int top = std::max(kAssumedListLevels, levels.empty() ? 0 : std::ranges::max(levels));
  for (int height = 0; height <= top; ++height) {
    space.for_each(height, [&](const Levels& own) {
      Assignment lists = instance.lists;
      Proposition spelt = hypothesis;
      spelt.bound = spread(store, hypothesis.bound, own, lists, budget);
      instance.formula.premises.push_back(unfold_proposition(store, evaluator, spelt, lists));
      return true;
    });
  }
}

}  // namespace

int level_at(Level level, const Levels& levels) {
  return level.offset + (level.is_constant() ? 0 : levels[level.variable]);
}

LevelSpace::LevelSpace(std::span<const Term> variables) {
  for (const Term variable : variables) {
    if (!variable.type().is_list() || variable.level().is_constant()) continue;
    const Level level = variable.level();
    offsets_.resize(std::max<std::size_t>(offsets_.size(), level.variable + 1), -1);
    offsets_[level.variable] = std::max<int>(offsets_[level.variable], level.offset);
  }
}

int LevelSpace::lowest_height() const { return is_single() ? 0 : std::ranges::max(offsets_); }

Levels LevelSpace::tops(int height) const {
  Levels tops;
  for (const int offset : offsets_) tops.push_back(offset < 0 ? 0 : height - offset);
  return tops;
}

bool LevelSpace::for_each(int height, const std::function<bool(const Levels&)>& visit) const {
  if (is_single()) return height > 0 || visit({});
  if (height < lowest_height()) return true;
  const Levels top = tops(height);
  Levels levels(top.size());
  for (std::size_t carry = 0; carry < levels.size();) {
    bool reaches = false;
    for (std::size_t i = 0; i < levels.size(); ++i)
      reaches = reaches || (offsets_[i] >= 0 && levels[i] == top[i]);
    if (reaches && !visit(levels)) return false;
    for (carry = 0; carry < levels.size() && levels[carry]++ == top[carry]; ++carry) levels[carry] = 0;
  }
  return true;
}

Instance instantiate(TermStore& store, const Statement& statement, const Levels& levels, Budget& budget) {
  Instance instance;
  spread(store, statement.variables, levels, instance.lists, budget);
  Evaluator evaluator(store, budget);
  for (const Proposition& hypothesis : statement.hypotheses) {
    if (binds_lists(hypothesis)) {
      instance.has_all_hypotheses = false;
      assume_of_some_lists(store, evaluator, hypothesis, statement, levels, instance, budget);
      continue;
    }
    instance.formula.premises.push_back(unfold_proposition(store, evaluator, hypothesis, instance.lists));
    instance.is_excluded = is_false(instance.formula.premises.back());
    if (instance.is_excluded) return instance;
  }
  for (const Proposition& goal : statement.goals) {
    if (!goal.bound.empty() || !goal.premises.empty())
      throw std::logic_error("a goal has a quantifier of its own");
    std::ranges::copy(unfold_proposition(store, evaluator, goal, instance.lists).conclusions,
                      std::back_inserter(instance.formula.conclusions));
  }
  return instance;
}

}  // namespace tiezip
