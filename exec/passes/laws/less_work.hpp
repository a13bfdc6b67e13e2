#pragma once

#include "exec/passes/laws/law_finder.hpp"

// Rewrites for an engine with few processors, on which work counts and rounds do not.
namespace tiezip {

// Steps that leave the same value in every element compute it once, by the same operations.
Plan compute_uniform_once(Plan plan);

// Makes a stage of each run of steps that has a law or is one XorMove. `laws` reads this plan.
// False if there is none.
bool separate_lawful_steps(Plan& plan, LawFinder& laws);

}  // namespace tiezip
