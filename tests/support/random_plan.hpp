#pragma once

#include <random>

#include "exec/plan/plan.hpp"

namespace tiezip::test {

PermuteStep random_permutation(int level, std::mt19937_64& random);
RouteStep random_route(int level, std::mt19937_64& random);

// One stage, on one list of u64.
Plan plan_of_step(int level, PlanStep step);

// A plan on u64 with every kind of step and operation, and lists both shorter and longer than its cube.
Plan random_plan(int level, std::uint64_t seed);

}  // namespace tiezip::test
