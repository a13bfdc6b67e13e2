#pragma once

#include "exec/plan/plan.hpp"

namespace tiezip {

// A plan with what it takes to run it without its spec. Every level is a constant.
struct Schedule {
  std::string function;          // as the user wrote it; only ever shown
  std::vector<Type> parameters;  // lists
  Type result;
  Plan plan;
};

// Throws Error unless the plan is valid, fits the types, keeps its guarantee, and asks for no more work than
// docs/limits.md allows a file. It trusts nothing.
void validate(const Schedule& schedule);

// Such as "fft on 2^10 c128".
std::string title_of(const Schedule& schedule);

}  // namespace tiezip
