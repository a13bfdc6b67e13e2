#pragma once

#include <unordered_map>

#include "rewriter/flow/analysis.hpp"
#include "rewriter/terms/abstraction.hpp"
#include "rewriter/terms/function.hpp"

namespace tiezip {

// The flow graphs of a term, which is graph 0, and of all that a run of it may call, with their analysis.
class TermFlow {
 public:
  explicit TermFlow(const Abstraction& root);

  const flow::Program& program() const { return program_; }
  const std::vector<flow::Facts>& facts() const { return facts_; }
  // Of a function that is not quantified.
  std::size_t number_of(const Function& function) const { return numbers_.at(&function); }
  const flow::Facts& facts_of(const Function& function) const { return facts_[number_of(function)]; }

 private:
  std::unordered_map<const Function*, std::size_t> numbers_;
  flow::Program program_;
  std::vector<flow::Facts> facts_;
};

// Whether the term is an `if`, `&&` or `||`, of which only the first operand is surely needed.
inline bool is_branch(Term term) { return term.is(Op::If) || term.is(Op::And) || term.is(Op::Or); }

}  // namespace tiezip
