#pragma once

#include <string>

#include "exec/data/column.hpp"
#include "exec/plan/plan.hpp"

namespace tiezip {
struct Spec;
}

namespace tiezip::test {

// What a plan means, one element at a time. It shares no code with the engines.
std::vector<Column> interpret(const Plan& plan, std::span<const Column> inputs);

// A function's plan, with random inputs and what the evaluator gives for them.
struct PlanTrial {
  Plan plan;
  std::vector<Column> inputs;
  std::vector<Column> expected;
};

// The shortest list has that level, or the least that the function allows. An empty `type` is the default.
PlanTrial plan_trial(const Spec& spec, const std::string& function, const std::string& type, int level,
                     std::uint64_t seed = 0, bool forks_only_ties = false);

// Whether they hold the same bits; complex floats need only be close.
bool are_same(std::span<const Column> found, std::span<const Column> expected);

}  // namespace tiezip::test
