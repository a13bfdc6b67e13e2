#pragma once

#include <unordered_map>

#include "rewriter/specialise/case_builder.hpp"
#include "rewriter/typing/defaults.hpp"

namespace tiezip {

class Instances;

// The types of one definition's text, or one claim's, at one use.
class TypeScope {
 public:
  TypeScope(const Typing& typing, Purpose purpose) : typing_(typing), purpose_(purpose) {}
  TypeScope(const Closure& instance, Purpose purpose);

  const Use* use_of(const ast::Expr& expr) const;
  Settled settle(Ty* type) const;
  Closure closure_of(const Use& use) const;

 private:
  const Typing& typing_;
  Purpose purpose_;
  std::unordered_map<Ty*, Settled> arguments_;
};

// Turns the expressions of one case into terms, putting in each function argument. Throws Error.
class Elaborator {
 public:
  // `site` stands in for the places in built-in text, which the user cannot see.
  Elaborator(Instances& instances, TypeScope types, const Span& site);

  Operand elaborate(const ast::Expr& expr);
  Operand apply(Operand function, std::span<const Operand> arguments, const Span& span);
  // The value of the first clause whose literals match `arguments`. Those past its patterns go to its body.
  Clause first_matching(std::span<const ast::Clause* const> clauses, std::span<const Operand> arguments);

  std::unordered_map<std::string, Operand>& locals() { return locals_; }
  CaseBuilder& builder() { return builder_; }
  // Whether it has called a function that is not fully specialised yet, and so must be done again.
  bool is_provisional() const { return is_provisional_; }

 private:
  Span visible(const Span& span) const;
  Term literal(const ast::Expr& expr);
  Operand saturated(const Closure& closure, const Span& span);
  // Names what the pattern takes apart. Adds what its literals ask to `tests`, which is null after `where`.
  void bind(const ast::Expr& pattern, const Operand& value, std::vector<Term>* tests);
  void bind_items(std::span<const ast::Expr> items, const Operand& list, const Span& span,
                  std::vector<Term>* tests);

  Instances& instances_;
  TypeScope types_;
  Span site_;
  CaseBuilder builder_;
  std::unordered_map<std::string, Operand> locals_;
  bool is_provisional_ = false;
};

}  // namespace tiezip
