#pragma once

#include "rewriter/base/error.hpp"
#include "rewriter/evaluate/evaluator.hpp"

namespace tiezip {

using Interpretations = std::unordered_map<const Function*, Evaluator::Interpretation>;

// Runs scalar terms that call partial functions. An argument that the flow graph shows to be strict is
// evaluated before its call, and any other at most once, when it is needed. Calls wait on the heap, and one
// that gives its caller's result takes its caller's place.
//
// Throws Stopped when the budget runs out, and Error past limits::kRecursionBytes.
class ByNeed {
 public:
  // The interpretations are those of the quantified functions. The shortcut serves evaluate() alone.
  ByNeed(const Interpretations& interpretations, Evaluator::Shortcut shortcut);
  ~ByNeed();

  // Of terms that have no variables.
  std::vector<Value> evaluate(std::span<const Term> terms, Budget& budget);
  Value call(const Function& function, std::span<const Value> arguments, Budget& budget);

 private:
  class Machine;
  std::unique_ptr<Machine> machine_;
};

// What every engine says when the calls that wait pass their limit.
Error recursion_too_deep();

}  // namespace tiezip
