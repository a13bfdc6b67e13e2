#pragma once

#include "rewriter/syntax/lexer.hpp"

namespace tiezip::repl {

// What places in the typed text are called in messages. Their line numbers count all that was typed.
inline constexpr std::string_view kInputName = "<input>";

// One line, as far as it can be judged without the others.
class TypedLine {
 public:
  enum class Form { Blank, Command, Expression, Clause, Signature, Theorem, Proof, Example, Import };

  explicit TypedLine(std::string text);

  Form form() const { return form_; }
  bool declares() const { return form_ >= Form::Clause; }
  int indent() const { return indent_; }
  // Without its indentation.
  const std::string& body() const { return body_; }
  // What it declares: a function, a theorem or the path of an import.
  const std::string& name() const { return name_; }
  // The words and signs between a clause's name and its `=`.
  const std::vector<std::string>& patterns() const { return patterns_; }
  // Whether a clause leaves arguments to a later one.
  bool is_selective() const { return is_selective_; }
  // Whether it could stand after `where`, and whether it ends in that word.
  bool is_binding() const { return form_ == Form::Clause && (patterns_.empty() || name_ == "("); }
  bool opens_bindings() const { return opens_bindings_; }
  // How many more brackets it opens than it closes.
  int opened() const { return opened_; }
  // Whether it ends in a word or a sign that needs something after it.
  bool breaks_off() const { return breaks_off_; }

 private:
  void classify(std::span<const Token> tokens);

  Form form_ = Form::Expression;
  int indent_ = 0;
  std::string body_;
  std::string name_;
  std::vector<std::string> patterns_;
  bool is_selective_ = false;
  bool opens_bindings_ = false;
  int opened_ = 0;
  bool breaks_off_ = false;
};

}  // namespace tiezip::repl
