#include "rewriter/syntax/phrase_parser.hpp"

#include <bit>

#include <fmt/format.h>

#include "rewriter/base/limits.hpp"
#include "rewriter/base/nesting.hpp"

namespace tiezip {
namespace {

using ast::Expr;
using ast::TypeExpr;

constexpr const char* kAngleRemedy = "a list is written in square brackets, as in [x] or [1, 2]";

struct Infix {
  Expr function;
  Precedence precedence;
};

std::optional<Infix> infix_of(const Token& token) {
  if (token.form != Token::Form::Symbol) return std::nullopt;
  if (token.is(".")) return Infix{{.form = Expr::Form::Composition, .span = token.span}, Precedence::Compose};
  if (token.is("|") || token.is("><")) {
    const Constructor constructor = token.is("|") ? Constructor::Tie : Constructor::Zip;
    return Infix{{.form = Expr::Form::Constructor, .span = token.span, .constructor = constructor},
                 Precedence::Construct};
  }
  for (const Operator& info : kOperators) {
    if (info.is_infix() && token.is(info.name)) {
      return Infix{{.form = Expr::Form::Operator, .span = token.span, .op = info.op}, info.precedence};
    }
  }
  return std::nullopt;
}

void reject_chain(const Token& first, const Token& second, Precedence precedence) {
  if (precedence == Precedence::Construct) {
    throw Error(second.span, fmt::format("`{}` and `{}` do not chain", first.text, second.text),
                fmt::format("use parentheses, as in (a {} b) {} c", first.text, second.text));
  }
  if (precedence != Precedence::Compare) return;
  if (first.is("<") && second.is(">"))
    throw Error(first.span.to(second.span), "angle brackets make no list", kAngleRemedy);
  throw Error(second.span, "comparisons do not chain", "join them with `&&`, as in a < b && b < c");
}

std::string section_remedy(std::string_view symbol) {
  return fmt::format("`({0})` is a function, and `({0}) a` has its left operand", symbol);
}

std::string with_commas(const Expr& run_together) {
  std::vector<std::string_view> items;
  for (const Expr& part : run_together.parts) items.push_back(part.span.text());
  if (items.size() > 16) return "separate the items of a list by commas";
  return fmt::format("separate the items of a list by commas: [{}]", fmt::join(items, ", "));
}

void require_pattern(const Expr& expr) {
  if (expr.name == "nan" || expr.name == "inf") {
    throw Error(expr.span,
                fmt::format("`{}` is a float, but in a pattern it would match anything", expr.name),
                "test for it with `if`, as in x == inf or x != x; or choose another name");
  }
  if (expr.is(Expr::Form::Name) || expr.is(Expr::Form::Wildcard) || expr.is(Expr::Form::Number) ||
      expr.is(Expr::Form::Boolean) || expr.is_negated_number()) {
    return;
  }
  const bool is_join = expr.applies(Expr::Form::Constructor) && expr.parts.size() == 3;
  if (!is_join && !expr.is(Expr::Form::Tuple) && !expr.is(Expr::Form::List)) {
    throw Error(expr.span, "this is not a pattern",
                "a pattern is a name, _, a literal, a tuple, [x], [x, y], (p | q) or (p >< q)");
  }
  for (const Expr& part : std::span(expr.parts).subspan(is_join ? 1 : 0)) require_pattern(part);
}

}  // namespace

Expr compound(Expr::Form form, const Span& span, std::vector<Expr> parts) {
  int depth = 0;
  for (const Expr& part : parts) depth = std::max(depth, part.depth);
  if (depth >= limits::kNesting) throw Nesting::too_deep(limits::kNesting, "this expression", span);
  return {.form = form, .span = span, .parts = std::move(parts), .depth = depth + 1};
}

PhraseParser::PhraseParser(std::span<const Token> tokens)
    : PhraseParser(tokens, {tokens.back().span.source, tokens.back().span.end, tokens.back().span.end}) {}

const Token& PhraseParser::take() {
  const Token& token = peek();
  if (!at_end()) tokens_ = tokens_.subspan(1);
  last_ = token.span;
  return token;
}

bool PhraseParser::accept(std::string_view symbol) {
  if (!peek().is(symbol)) return false;
  take();
  return true;
}

Error PhraseParser::unexpected(std::string_view wanted, const std::string& remedy) const {
  const std::string found = at_end() ? "nothing follows" : fmt::format("found `{}`", peek().span.text());
  return {peek().span, fmt::format("expected {}, but {}", wanted, found),
          peek().is("<") ? kAngleRemedy : remedy};
}

void PhraseParser::expect(std::string_view symbol, const std::string& remedy) {
  if (!accept(symbol)) throw unexpected(fmt::format("`{}`", symbol), remedy);
}

const Token& PhraseParser::expect_name(std::string_view what, const std::string& remedy) {
  if (peek().form != Token::Form::Name) throw unexpected(what, remedy);
  return take();
}

void PhraseParser::expect_end() {
  if (at_end()) return;
  throw unexpected("an operator or the end",
                   peek().is("=")
                       ? "`==` compares; a new declaration starts in the column of the file's first one"
                       : "remove it, or check the brackets before it");
}

Expr PhraseParser::expression(Precedence loosest) {
  const Nesting nesting(depth_, limits::kNesting, "this expression", peek().span);
  const Span start = peek().span;
  Expr left = operand();
  for (auto infix = infix_of(peek()); infix && infix->precedence >= loosest; infix = infix_of(peek())) {
    const Token& symbol = take();
    if (peek().is(")")) throw unexpected("an expression", section_remedy(symbol.text));
    const Precedence precedence = infix->precedence;
    const bool groups_right = precedence == Precedence::Power || precedence == Precedence::Compose;
    Expr right = expression(groups_right ? precedence : tighter(precedence));
    if (const auto next = infix_of(peek()); next && next->precedence == precedence)
      reject_chain(symbol, peek(), precedence);
    left = application(since(start), std::move(infix->function), std::move(left), std::move(right));
  }
  return left;
}

Expr PhraseParser::operand() {
  const Span start = peek().span;
  if (peek().is("if")) return conditional();
  if (accept("-")) {
    Expr negated = expression(Precedence::Power);
    return application(since(start), Expr{.form = Expr::Form::Operator, .span = start, .op = Op::Negate},
                       std::move(negated));
  }
  std::vector<Expr> parts;
  do {
    parts.push_back(atom());
  } while (at_atom());
  if (parts.size() == 1) return std::move(parts[0]);
  Expr applied = compound(Expr::Form::Application, since(start), std::move(parts));
  if (applied.applies(Expr::Form::Number) || applied.applies(Expr::Form::Boolean)) {
    throw Error(applied.span, "these values have nothing between them", with_commas(applied));
  }
  return applied;
}

Expr PhraseParser::conditional() {
  constexpr const char* kRemedy = "write `if c then a else b`";
  const Span start = take().span;
  Expr condition = expression();
  expect("then", peek().is("=") ? "`==` compares" : kRemedy);
  Expr yes = expression();
  expect("else", kRemedy);
  Expr no = expression();
  return application(since(start), Expr{.form = Expr::Form::Operator, .span = start, .op = Op::If},
                     std::move(condition), std::move(yes), std::move(no));
}

bool PhraseParser::at_atom() const {
  const Token& next = peek();
  return next.form == Token::Form::Name || next.form == Token::Form::Number || next.is("(") || next.is("[") ||
         next.is("true") || next.is("false");
}

Expr PhraseParser::atom() {
  if (!at_atom())
    throw unexpected("an expression", "write a name, a number, a list, or an expression in parentheses");
  const Token& token = take();
  if (token.is("(")) return parenthesised(token.span);
  if (token.is("[")) return list(token.span);
  if (token.form == Token::Form::Number)
    return {.form = Expr::Form::Number, .span = token.span, .number = token.number};
  if (token.form == Token::Form::Symbol) {
    return {.form = Expr::Form::Boolean, .span = token.span, .number = {.value = token.is("true") ? 1 : 0}};
  }
  return {.form = token.text == "_" ? Expr::Form::Wildcard : Expr::Form::Name,
          .span = token.span,
          .name = token.text};
}

Expr PhraseParser::parenthesised(const Span& open) {
  if (auto infix = infix_of(peek()); infix && (peek(1).is(")") || !peek().is("-"))) {
    const std::string symbol = take().text;
    expect(")", section_remedy(symbol));
    infix->function.span = since(open);
    return std::move(infix->function);
  }
  std::vector<Expr> parts;
  do {
    parts.push_back(expression());
  } while (accept(","));
  expect(")", fmt::format("close the `(` of line {}", open.line()));
  if (parts.size() > 1) return compound(Expr::Form::Tuple, since(open), std::move(parts));
  parts[0].span = since(open);
  return std::move(parts[0]);
}

Expr PhraseParser::list(const Span& open) {
  if (peek().is("]"))
    throw Error(open.to(peek().span), "a powerlist is never empty", "the shortest one is [x]");
  std::vector<Expr> items;
  do {
    items.push_back(expression());
  } while (accept(","));
  expect("]", fmt::format("separate the items by commas, and close the `[` of line {}", open.line()));
  if (!std::has_single_bit(items.size())) {
    throw Error(since(open), fmt::format("this list has {} elements, which is no power of two", items.size()),
                fmt::format("give it {} or {}", std::bit_floor(items.size()), std::bit_ceil(items.size())));
  }
  return compound(Expr::Form::List, since(open), std::move(items));
}

Expr PhraseParser::pattern(Precedence loosest) {
  Expr expr = loosest == Precedence::Atom ? atom() : expression(loosest);
  if (expr.is(Expr::Form::List) && expr.parts[0].applies(Expr::Form::Name)) {
    throw Error(expr.span, "these names have nothing between them", with_commas(expr.parts[0]));
  }
  require_pattern(expr);
  return expr;
}

TypeExpr PhraseParser::type() {
  const Nesting nesting(depth_, limits::kNesting, "this type", peek().span);
  TypeExpr first = type_atom();
  if (!accept("->")) return first;
  TypeExpr function{.form = TypeExpr::Form::Function, .span = first.span};
  function.parts.push_back(std::move(first));
  function.parts.push_back(type());
  function.span = since(function.span);
  return function;
}

TypeExpr PhraseParser::type_atom() {
  TypeExpr result{.span = peek().span};
  if (accept("[")) {
    result.form = TypeExpr::Form::List;
    result.parts.push_back(type());
    expect("]", "a list type is written [a]");
    if (accept("^")) result.level = level();
  } else if (accept("(")) {
    result.form = TypeExpr::Form::Tuple;
    do {
      result.parts.push_back(type());
    } while (accept(","));
    expect(")", "close the `(`");
    if (result.parts.size() == 1) return std::move(result.parts[0]);
  } else {
    result.name = expect_name("a type", "write a type such as int, [a] or (f64, bool)").text;
  }
  result.span = since(result.span);
  return result;
}

ast::LevelExpr PhraseParser::level() {
  const bool is_parenthesised = accept("(");
  ast::LevelExpr level;
  if (peek().form == Token::Form::Name) {
    level.variable = take().text;
    if (is_parenthesised && (peek().is("+") || peek().is("-"))) {
      const int sign = take().is("+") ? 1 : -1;
      level.offset = sign * level_number();
    }
  } else {
    level.offset = level_number();
  }
  if (is_parenthesised) expect(")", "a level is a variable plus a constant, as in [a]^(n+1)");
  return level;
}

int PhraseParser::level_number() {
  const Rational& value = peek().number.value;
  if (peek().form != Token::Form::Number || !value.is_integer() || value > limits::kLevel) {
    throw unexpected(fmt::format("a whole number up to {}", limits::kLevel),
                     "write a level as in [a]^3, [a]^n or [a]^(n+1)");
  }
  return static_cast<int>(take().number.value.numerator().low_bits());
}

}  // namespace tiezip
