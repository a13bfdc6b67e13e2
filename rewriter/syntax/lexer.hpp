#pragma once

#include "rewriter/syntax/ast.hpp"

namespace tiezip {

struct Token {
  // The words that can never be names, such as `if`, are symbols.
  enum class Form { Name, Number, String, Symbol, End };
  Form form = Form::End;
  std::string text;  // with the papers' symbols in their plain spelling
  ast::Number number;
  Span span;
  int column = 0;  // with tab stops at multiples of 8
  bool starts_line = false;

  bool is(std::string_view symbol) const { return form == Form::Symbol && text == symbol; }
  bool is_word(std::string_view word) const { return form == Form::Name && text == word; }
};

// Throws Error.
std::vector<Token> tokenise(const Source& source);

}  // namespace tiezip
