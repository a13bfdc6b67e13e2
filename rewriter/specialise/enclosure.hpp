#pragma once

#include "rewriter/specialise/specialiser.hpp"

namespace tiezip {

// Closes a proposition by quantifying what its context fixes, so that it is specialised as any claim is, and
// puts the context's own variables and levels back afterwards. Throws Error.
class Enclosure {
 public:
  Enclosure(ast::Proposition proposition, const Context& context);

  const ast::Proposition& closed() const { return closed_; }
  // The types that the annotations of closed() name.
  const std::map<std::string, Type>& type_names() const { return type_names_; }
  // `statement` was made of closed().
  Statement opened(TermStore& store, Statement statement) const;

 private:
  ast::TypeExpr annotation(Type type);
  ast::LevelExpr annotation(Level level) const;
  void name_abstract_types(Type type);
  void resolve_levels(ast::TypeExpr& type) const;
  void resolve_levels(ast::Proposition& proposition) const;

  const Context& context_;
  ast::Proposition closed_;
  std::map<std::string, Type> type_names_;
};

}  // namespace tiezip
