#include "rewriter/syntax/lexer.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "rewriter/base/error.hpp"
#include "rewriter/syntax/scanner.hpp"

namespace tiezip {
namespace {

using Spelt = std::pair<std::string_view, std::string_view>;

// Longer symbols stand before those that they start with.
constexpr std::array<std::string_view, 28> kSymbols = {
    "><", "||", "&&", "==", "!=", "<=", ">=", "=>", "->", "//", "|", "<", ">", "=",
    "+",  "-",  "*",  "/",  "%",  "^",  ".",  ",",  ";",  ":",  "(", ")", "[", "]"};
constexpr std::array<Spelt, 14> kPaperSymbols = {{{"⋈", "><"},
                                                  {"⟨", "["},
                                                  {"⟩", "]"},
                                                  {"∘", "."},
                                                  {"≤", "<="},
                                                  {"≥", ">="},
                                                  {"≠", "!="},
                                                  {"×", "*"},
                                                  {"−", "-"},
                                                  {"⇒", "=>"},
                                                  {"→", "->"},
                                                  {"∀", "forall"},
                                                  {"〈", "["},
                                                  {"〉", "]"}}};
constexpr std::array<Spelt, 4> kPaperNames = {{{"π₀", "pi0"}, {"π0", "pi0"}, {"π₁", "pi1"}, {"π1", "pi1"}}};
constexpr std::array<std::string_view, 7> kKeywords = {"if",     "then", "else", "where",
                                                       "forall", "true", "false"};
constexpr std::array<Spelt, 12> kForeignSymbols = {{
    {"::", "a signature has one colon: `f : [a] -> [a]`"},
    {":=", "write `=`"},
    {"/=", "write `!=`"},
    {"**", "write `^`"},
    {"++", "`|` joins two lists of one level"},
    {"<<", "write `shl x k`"},
    {">>", "write `shr x k`"},
    {"\\", "there are no lambdas: define a function, and apply it partly"},
    {"#", "a comment starts with `--`"},
    {"{", "a comment starts with `--`, and a list is written [1, 2]"},
    {"’", "write a plain apostrophe, '"},
    {"–", "write a plain hyphen, -"},
}};
// Tried after our own symbols, of which some start with these.
constexpr std::array<Spelt, 6> kForeignCharacters = {{
    {"!", "write `not x`"},
    {"&", "write `x && y`, or `band x y` for bits"},
    {"$", "put the argument in parentheses"},
    {"?", "write `if c then a else b`"},
    {"`", "a function stands before its arguments; a remainder is `x % y`, and a quotient `x // y`"},
    {"'", "there are no characters or strings, and a path stands in double quotes"},
}};

class Lexer : Scanner {
 public:
  explicit Lexer(const Source& source) : Scanner(source) {}

  std::vector<Token> run() {
    std::vector<Token> tokens;
    while (skip_blanks()) {
      Token token{.column = column_, .starts_line = std::exchange(starts_line_, false)};
      start_ = offset_;
      read(token);
      token.span = span();
      tokens.push_back(std::move(token));
    }
    return tokens;
  }

 private:
  void read(Token& token) {
    if (is_digit(byte())) return read_number(token);
    if (at_letter()) return read_name(token);
    if (byte() == '"') {
      token.form = Token::Form::String;
      token.text = read_quoted();
      return;
    }
    token.form = Token::Form::Symbol;
    refuse_any_of(kForeignSymbols);
    for (const std::string_view symbol : kSymbols) {
      if (token.text.empty() && accept(symbol)) token.text = symbol;
    }
    for (const auto& [symbol, plain] : kPaperSymbols) {
      if (token.text.empty() && accept(symbol)) token.text = plain;
    }
    if (token.text.empty()) {
      refuse_any_of(kForeignCharacters);
      throw Error(span(), fmt::format("the character U+{:04X} has no meaning here", decode().first),
                  "remove it, or start a comment with `--`");
    }
  }

  void refuse_any_of(std::span<const Spelt> foreign) {
    for (const auto& [symbol, remedy] : foreign) {
      if (accept(symbol))
        throw Error(span(), fmt::format("`{}` is not part of the language", symbol), std::string(remedy));
    }
  }

  // Two quotes in a row stand for one.
  std::string read_quoted() {
    const std::uint32_t first = start_;
    std::string text = read_string();
    while (byte() == '"') {
      start_ = offset_;
      text += '"' + read_string();
    }
    start_ = first;
    return text;
  }

  void read_name(Token& token) {
    token.text = read_word('\'');
    for (const auto& [name, plain] : kPaperNames) {
      if (token.text == name) token.text = plain;
    }
    token.form = std::ranges::count(kKeywords, token.text) ? Token::Form::Symbol : Token::Form::Name;
  }

  void read_number(Token& token) {
    token.form = Token::Form::Number;
    if ((byte(1) == 'x' || byte(1) == 'X') && std::isxdigit(static_cast<unsigned char>(byte(2))) &&
        accept("0")) {
      advance();
      token.number = {.value = Integer::from_digits(read_digits("0123456789abcdefABCDEF"), 16),
                      .is_hexadecimal = true};
    } else {
      token.number = read_decimal();
    }
    if (!in_word('\'')) return;
    const bool is_imaginary = byte() == 'j';
    read_word('\'');
    throw Error(
        span(), fmt::format("`{}` is neither a number nor a name", span().text()),
        is_imaginary ? "the imaginary unit is written i, as in 2i" : "a product needs its `*`, as in 2 * x");
  }
};

}  // namespace

std::vector<Token> tokenise(const Source& source) { return Lexer(source).run(); }

}  // namespace tiezip
