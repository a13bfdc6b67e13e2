#pragma once

#include <functional>

#include "exec/native/kernel_text.hpp"
#include "rewriter/terms/term.hpp"

namespace tiezip::recursion {

// A vector for each atom of a scalar.
using Names = std::vector<native::Name>;

// The class of the generated code that computes with an atom.
std::string class_for(Type atom);

// Declares the objects of those classes, by the names that the operators' code uses.
std::string declare_classes(std::span<const Type> atoms);

// A block of generated code, with the terms that it has worked out. A copy serves for a block within it.
class Scope {
 public:
  explicit Scope(int lane_bits) : text_(lane_bits) {}

  const Names* find(Term term) const;
  const Names& bind(Term term, Names names) { return names_[term] = std::move(names); }
  // Writes a Constant, Tuple, Field or Apply, given its operands. An `if` selects between values.
  const Names& compute(Term term, const std::function<Names(Term)>& operand_names);

  native::Name value(const std::string& expression) { return text_.value(expression); }
  void statement(const std::string& text) { text_.statement(text); }
  // What has been written since the last time.
  std::string take() { return text_.take_statements(); }

 private:
  native::Name operate(Term term, const std::vector<Names>& operands, std::size_t atom);

  native::KernelText text_;
  std::unordered_map<Term, Names> names_;
};

}  // namespace tiezip::recursion
