#pragma once

#include <functional>
#include <optional>

#include "rewriter/terms/function.hpp"
#include "rewriter/values/kernel.hpp"

namespace tiezip::by_need {

// For a machine with a stack of values. Each call has a frame, with a slot for each parameter and for each
// subterm that is shared or is passed on unevaluated.
struct Order {
  enum class Form : std::uint8_t {
    Constant,  // pushes constants[index]
    Load,      // pushes a slot, once the code at its entry has filled it
    Fill,      // pops into a slot, and goes back to the Load that asked for it
    Operate,   // operations[index]
    Tuple,     // of `index` parts
    Field,
    Jump,
    JumpUnless,  // pops the condition
    Call,        // sites[index]
    TailCall,
    Return
  };
  Form form;
  std::uint32_t index = 0;
};

struct Operation {
  Kernel kernel;
  std::size_t arity;
  Value zero;
};

struct Routine;

struct CallSite {
  const Function* function;
  // For each argument the slot that holds it, or none if it is strict, and so on the stack.
  std::vector<std::optional<std::uint32_t>> slots;
  std::size_t on_stack = 0;
  Routine* routine = nullptr;  // once the machine has looked it up
};

struct Frame;

// Scalar terms as code, which starts at 0 and leaves their values on the stack.
struct Routine {
  std::vector<Order> code;
  std::uint32_t exit = 0;  // the place of a Return
  bool is_outermost = false;
  std::vector<std::uint32_t> entries;  // for each slot; the parameters' come first, and are unused
  std::vector<Value> constants;
  std::vector<Operation> operations;
  std::vector<CallSite> sites;
  std::vector<Frame*> spare_frames;
};

using Strictness = std::function<bool(Term call, std::size_t parameter)>;

Routine compile(std::span<const Term> parameters, std::span<const Term> results, const Strictness& is_strict);

}  // namespace tiezip::by_need
