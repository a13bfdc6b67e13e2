#pragma once

#include <atomic>

#include "exec/plan/plan.hpp"
#include "prover/verdict.hpp"
#include "workspace/explain.hpp"

namespace tiezip {

// One equation on the way from a function to what runs on the cube.
struct DecompositionStep {
  struct Factor {
    std::string name;
    Caption::Phase phase = Caption::Phase::General;
    std::string rounds;  // that it takes on the cube, in n; empty if it does not run as it stands
  };
  std::string function;
  std::vector<Factor> factors;  // as they are written, so the last runs first; none for the bound on rounds
  std::string theorem;          // such as `Theorem 6`
  std::string claim;
  std::string meaning;
  Finding finding;
};

struct Decomposition {
  Explanation explanation;
  std::string kind;        // the class, in words
  std::string definition;  // as the spec has it, if the expression starts with the name of one
  std::vector<DecompositionStep> steps;
};

// Of the function that `expression` denotes, with each claim checked as `verify` does. Call it on a deep
// stack. Throws Error, ClaimFailed, or Stopped when cancelled.
Decomposition decompose(const Spec& spec, const std::string& expression,
                        const std::atomic<bool>* cancelled = nullptr);

// What the verdict of a step rests on, in sentences.
std::string grounds_of(const Finding& finding);

}  // namespace tiezip
