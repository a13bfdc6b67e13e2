#include "workspace/repl/typed_line.hpp"

#include <algorithm>

#include "rewriter/base/error.hpp"
#include "rewriter/syntax/scanner.hpp"

namespace tiezip::repl {
namespace {

class Indentation : Scanner {
 public:
  explicit Indentation(const Source& source) : Scanner(source) { skip_blanks(); }
  int columns() const { return column_; }
  using Scanner::rest;
};

bool selects(const Token& token) {
  return token.form == Token::Form::Number || token.is("[") || token.is("|") || token.is("><") ||
         token.is("true") || token.is("false");
}

bool needs_more(const Token& token) {
  return token.form == Token::Form::Symbol && !token.is(")") && !token.is("]") && !token.is("true") &&
         !token.is("false");
}

}  // namespace

TypedLine::TypedLine(std::string text) : body_(std::move(text)) {
  try {
    const Source source("", body_);
    const Indentation indentation(source);
    indent_ = indentation.columns();
    body_ = indentation.rest();
    if (body_.empty() || body_.starts_with(':')) {
      form_ = body_.empty() ? Form::Blank : Form::Command;
    } else {
      classify(tokenise(source));
    }
  } catch (const Error&) {
    // Whatever reads it next says what is wrong.
    form_ = Form::Expression;
  }
}

void TypedLine::classify(std::span<const Token> tokens) {
  for (const Token& token : tokens) {
    if (token.is("(") || token.is("[")) ++opened_;
    if (token.is(")") || token.is("]")) --opened_;
  }
  breaks_off_ = needs_more(tokens.back()) || (tokens.size() == 1 && tokens[0].is_word("proof"));
  opens_bindings_ = tokens.back().is("where");
  if (tokens.size() > 1 && tokens[0].is_word("partial")) tokens = tokens.subspan(1);
  for (const auto& [word, form] : {std::pair{"theorem", Form::Theorem},
                                   {"proof", Form::Proof},
                                   {"example", Form::Example},
                                   {"import", Form::Import}}) {
    if (!tokens[0].is_word(word)) continue;
    form_ = form;
    if (tokens.size() > 1) name_ = tokens[1].text;
    return;
  }
  const auto sign =
      std::ranges::find_if(tokens, [](const Token& each) { return each.is("=") || each.is(":"); });
  if (sign == tokens.begin() || sign == tokens.end()) return;
  form_ = sign->is("=") ? Form::Clause : Form::Signature;
  name_ = tokens[0].text;
  for (const Token& token : std::span(tokens.begin() + 1, sign)) {
    patterns_.emplace_back(token.span.text());
    is_selective_ = is_selective_ || selects(token);
  }
}

}  // namespace tiezip::repl
