#pragma once

#include <map>

#include "rewriter/base/error.hpp"
#include "rewriter/modules/spec.hpp"
#include "rewriter/typing/typing.hpp"

namespace tiezip {

// The definitions that `name` can mean in `spec`: its own, an import's, or a template's.
std::span<const ast::Definition* const> definitions_named(const Spec& spec, std::string_view name);

// Calls `visit` on each name in `expr`, as an expression or as a pattern.
void for_each_name(const ast::Expr& expr, const std::function<void(const ast::Expr&)>& visit);

// Infers the types of expressions in a spec's scope, and records them in a Typing. Throws Error.
class Inference {
 public:
  // `known` has the spec's definitions. It may be `typing` itself.
  Inference(const Spec& spec, const Typing& known, Typing& typing)
      : spec_(spec), known_(known), typing_(typing) {}

  Ty* infer(const ast::Expr& expr);
  void check(const ast::Clause& clause, Ty* function);
  // Type variables of one name are one type, for as long as this object lives.
  Ty* written(const ast::TypeExpr& type);
  const std::map<std::string, Ty*>& type_variables() const { return type_variables_; }

  // The local names are a stack; a later one hides an earlier one.
  void push_local(const std::string& name, Ty* type);
  void pop_locals(std::size_t remaining);
  std::size_t local_count() const { return order_.size(); }

  // Unifies, or explains at `span` why it cannot.
  void require(Ty* found, Ty* expected, const Span& span);

  // Whether a list, a list pattern or a list function has been seen.
  bool uses_lists() const { return uses_lists_; }

 private:
  Ty* infer_name(const ast::Expr& expr);
  Ty* infer_application(const ast::Expr& expr);
  Ty* infer_pattern(const ast::Expr& pattern, std::size_t first_sibling);
  Ty* use(const ast::Expr& expr, Use use);
  Ty* use_builtin(const ast::Expr& expr, const Builtin& builtin);
  Ty* use_definition(const ast::Expr& expr, const TypedDefinition& definition);

  const Spec& spec_;
  const Typing& known_;
  Typing& typing_;
  std::map<std::string, std::vector<std::pair<Ty*, std::size_t>>> locals_;  // with their places in order_
  std::vector<std::string> order_;
  std::map<std::string, Ty*> type_variables_;
  bool uses_lists_ = false;
};

Error unknown_type(const Span& span);

// A new copy of a definition's type.
Use instantiate(TypeGraph& graph, const TypedDefinition& definition, const Span& span);

}  // namespace tiezip
