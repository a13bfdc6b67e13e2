#pragma once

#include <map>

#include "exec/plan/plan.hpp"
#include "rewriter/templates/family.hpp"

namespace tiezip {

// Turns factors into steps, and adds the procedures that those call to a plan.
class FactorLowering {
 public:
  // An outline has the rounds of the plan and cannot run: see outline_locals(). Its routes have no tables.
  enum class Detail { Full, Outline };

  FactorLowering(TermStore& store, Detail detail) : store_(store), detail_(detail) {}

  std::vector<PlanStep> steps(const Factors& factors, int level, Plan& plan);
  // None if it changes nothing.
  std::vector<PlanStep> mapping(const Abstraction& local, int level, const Caption& caption = {});

 private:
  struct Task;

  std::vector<PlanStep> steps(Task& task, FamilyCall callee, int level);
  std::vector<PlanStep> member_steps(Task& task, const Member& member, int level);
  const Formula& formula_of(std::span<const Abstraction> locals, int level);

  TermStore& store_;
  Detail detail_;
  std::map<std::pair<std::vector<Term>, int>, Formula> formulas_;
};

}  // namespace tiezip
