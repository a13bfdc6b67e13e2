#pragma once

#include <optional>

#include "rewriter/terms/abstraction.hpp"
#include "rewriter/terms/term_store.hpp"

namespace tiezip::recursion {

// A scalar function in which only calls of recursive partial functions are left.
struct Definition {
  std::vector<Term> parameters;
  Term body;
  // An argument is evaluated before its call if it is strict, or if no caller's makes a call, so that it is
  // sure to end. Any other is lazy.
  std::vector<bool> is_lazy;
  double grain = 0;
};

struct Program {
  std::vector<Definition> definitions;  // the root first
  std::unordered_map<const Function*, std::size_t> numbers;
  std::vector<Type> atoms;  // all that occur, in an order that is the same each time

  std::size_t callee_of(Term call) const { return numbers.at(&call.function()); }
  bool has_lazy_parameters() const;
  // The atoms of its arguments, and then of its result.
  std::vector<Type> columns_of(std::size_t definition) const;
};

// Of a scalar root. Throws Error for one that the native engine cannot run.
Program program_of(TermStore& store, const Abstraction& root);

}  // namespace tiezip::recursion
