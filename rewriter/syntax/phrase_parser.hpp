#pragma once

#include <span>
#include <utility>

#include "rewriter/base/error.hpp"
#include "rewriter/syntax/lexer.hpp"

namespace tiezip {

// Reads expressions, patterns and types from a run of tokens. Throws Error.
class PhraseParser {
 public:
  // `end` is where to point when the tokens run out.
  PhraseParser(std::span<const Token> tokens, const Span& end) : tokens_(tokens), end_{.span = end} {}
  // There must be a token.
  explicit PhraseParser(std::span<const Token> tokens);

  const Token& peek(std::size_t ahead = 0) const { return ahead < tokens_.size() ? tokens_[ahead] : end_; }
  const Token& take();
  bool accept(std::string_view symbol);
  void expect(std::string_view symbol, const std::string& remedy);
  const Token& expect_name(std::string_view what, const std::string& remedy);
  void expect_end();
  bool at_end() const { return tokens_.empty(); }
  std::span<const Token> take_rest() { return std::exchange(tokens_, {}); }
  // From `first` to the last token taken.
  Span since(const Span& first) const { return first.to(last_); }
  Error unexpected(std::string_view wanted, const std::string& remedy) const;

  ast::Expr expression(Precedence loosest = Precedence::If);
  bool at_atom() const;
  ast::Expr atom();
  // An atom, as a parameter is; or, on the left of a binding, any pattern.
  ast::Expr pattern(Precedence loosest = Precedence::Atom);
  ast::TypeExpr type();

 private:
  ast::Expr operand();
  ast::Expr conditional();
  ast::Expr parenthesised(const Span& open);
  ast::Expr list(const Span& open);
  ast::TypeExpr type_atom();
  ast::LevelExpr level();
  int level_number();

  std::span<const Token> tokens_;
  Token end_;
  Span last_;
  int depth_ = 0;
};

// A compound expression. Throws Error if it nests too deep.
ast::Expr compound(ast::Expr::Form form, const Span& span, std::vector<ast::Expr> parts);

// Moves its arguments, which a braced list would copy.
template <class... Parts>
ast::Expr application(const Span& span, Parts... parts) {
  std::vector<ast::Expr> all;
  (all.push_back(std::move(parts)), ...);
  return compound(ast::Expr::Form::Application, span, std::move(all));
}

}  // namespace tiezip
