#include "exec/plan/lower_factor.hpp"

#include "exec/plan/formula.hpp"
#include "exec/plan/lower_permutation.hpp"
#include "exec/plan/permutation.hpp"
#include "exec/plan/steps.hpp"
#include "rewriter/templates/cost.hpp"

namespace tiezip {

// The lowering of one factor, whose members all split and join alike.
struct FactorLowering::Task {
  const Family& family;
  Caption::Phase phase;
  Plan& plan;
  std::map<std::pair<std::size_t, int>, PlanSteps> known;
};

PlanSteps FactorLowering::steps(const Factors& factors, int level, Plan& plan) {
  const auto steps_of = [&](const Family& family, Caption::Phase phase) {
    Task task{family, phase, plan};
    return steps(task, family.root, level);
  };
  const std::vector<Family> phases = phases_of(factors);
  PlanSteps all = steps_of(phases.front(), Caption::Phase::Down);
  if (factors.homogeneous) append(all, steps_of(phases[1], Caption::Phase::Moving));
  if (factors.permutation)
    append(all, lower_permutation(*factors.permutation, level, detail_ == Detail::Full, plan));
  append(all, steps_of(phases.back(), Caption::Phase::Up));
  return all;
}

PlanSteps FactorLowering::mapping(const Abstraction& local, int level, const Caption& caption) {
  const Formula& formula = formula_of({&local, 1}, level);
  if (is_identity(formula)) return {};
  return {MapStep{formula, caption}};
}

PlanSteps FactorLowering::steps(Task& task, FamilyCall callee, int level) {
  if (callee.form == FamilyCall::Form::Id) return {};
  if (callee.form == FamilyCall::Form::Inv) return moving(permutation::reversal(level), {task.phase, "inv"});
  const std::pair key(callee.member, level);
  if (!task.known.contains(key))
    task.known.emplace(key, member_steps(task, task.family.members[callee.member], level));
  return task.known.at(key);
}

PlanSteps FactorLowering::member_steps(Task& task, const Member& member, int level) {
  if (member.split != member.join) throw std::logic_error("a factor is not homogeneous");
  const Caption caption{task.phase, member.origin};
  if (level == 0) return mapping(member.t, 0, caption);
  const int bit = member.split == Constructor::Tie ? level - 1 : 0;
  PlanSteps all;
  const auto exchange = [&](const std::array<Abstraction, 2>& adjusters) {
    const Formula& formula = formula_of(adjusters, level - 1);
    if (!is_identity(formula)) all.emplace_back(ExchangeStep{bit, formula, caption});
  };
  exchange({member.g, member.h});
  const Procedure low{level - 1, steps(task, member.f0, level - 1)};
  const Procedure high{level - 1, steps(task, member.f1, level - 1)};
  append(all, splitting(task.plan, bit, low, high, caption));
  exchange({member.k, member.j});
  return all;
}

const Formula& FactorLowering::formula_of(std::span<const Abstraction> locals, int level) {
  std::pair key(std::vector<Term>(), level);
  for (const Abstraction& local : locals) {
    key.first.insert(key.first.end(), local.parameters.begin(), local.parameters.end());
    key.first.push_back(local.body);
  }
  if (!formulas_.contains(key))
    formulas_.emplace(key, (detail_ == Detail::Full ? inline_locals : outline_locals)(store_, locals, level));
  return formulas_.at(key);
}

}  // namespace tiezip
