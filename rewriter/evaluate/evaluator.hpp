#pragma once

#include <memory>
#include <optional>
#include <unordered_map>

#include "rewriter/base/budget.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip {

using Assignment = std::unordered_map<Term, Value>;

// The reference meaning of terms: the clauses, followed one call at a time. A shared subterm is evaluated
// once for each call, and only if it is needed.
//
// It evaluates symbolically too. An operator with a symbolic operand gives a symbolic atom, and so does an
// opaque function that has no interpretation. The terms that come out hold only Variable, Constant, Apply on
// atoms, and calls of opaque functions with the Tuple and Field around them.
//
// Throws Stopped when the budget runs out, at one unit for each scalar operation or element moved. Throws
// Error past a limit, or for a root of unity that a modulus lacks.
class Evaluator {
 public:
  using Interpretation = std::function<Value(std::span<const Value>)>;
  // A quicker way to the value of a partial call, if it knows one.
  using Shortcut = std::function<std::optional<Value>(const Function&, std::span<const Value>)>;

  Evaluator(TermStore& store, Budget& budget);
  ~Evaluator();

  void interpret(const Function& opaque, Interpretation meaning);
  // From now on partial functions are run, by need. Until then they are as unknown as any opaque function, as
  // a proof requires. The shortcut is tried for each outermost call that does not end at once.
  Evaluator& run_partial_functions(Shortcut shortcut = {});

  // A scalar variable with no value stands for itself.
  Value evaluate(Term term, const Assignment& variables = {});
  // The lists' levels must be ones that the function's parameters allow.
  Value call(const Function& function, std::span<const Value> arguments);

 private:
  class Machine;
  std::unique_ptr<Machine> machine_;
};

// A scalar term as a symbolic value: an atom, or a tuple of its fields.
Value symbolic_value(TermStore& store, Term scalar);

}  // namespace tiezip
