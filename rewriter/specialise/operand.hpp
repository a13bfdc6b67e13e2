#pragma once

#include <memory>

#include "rewriter/terms/term_store.hpp"
#include "rewriter/typing/typing.hpp"

namespace tiezip {

struct Closure;

// What an expression stands for while it is specialised: a term, or a function that is known now.
struct Operand {
  Term term;
  std::shared_ptr<const Closure> closure;
  Span span;
};

// A settled type: that of the value which comes after `arity` arguments, with lists left out.
struct Settled {
  Type result;
  std::size_t arity = 0;
};

// A builtin, a definition or a quantified function, with the arguments that it has been given so far.
struct Closure {
  std::optional<Builtin> builtin;
  const TypedDefinition* definition = nullptr;
  const Function* opaque = nullptr;
  std::vector<Settled> type_arguments;
  Settled type;
  std::vector<Operand> arguments;
};

// Throws Error if it is past the limit of size, as one that recursion wraps ever deeper comes to be.
void require_bounded(const Closure& closure, const Span& span);
// Two closures have one key just when one Function serves them both.
std::string key_of(const Closure& closure);
Spelling spelling_of(const Closure& closure);

// Whether it is a scalar function once its function arguments are put in.
bool is_scalar_function(const Closure& closure);
bool has_tuple_of_lists(const Closure& closure);
bool has_opaque(const Closure& closure);

// `closure` with each term among its arguments, and among theirs, replaced from left to right.
Closure map_terms(const Closure& closure, const std::function<Term(const Operand&)>& change);

// `type` with its levels still to be solved.
Type unsolved(Type type);

}  // namespace tiezip
