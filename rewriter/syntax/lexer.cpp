#include "rewriter/syntax/lexer.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <utility>

#include <fmt/core.h>
#include <utf8proc.h>

#include "rewriter/base/error.hpp"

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
constexpr int kLargestExponent = 100000;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_letter(std::int32_t code) {
  const auto category = utf8proc_category(code);
  return code == '_' || (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO);
}

// Marks and digits of any script, subscripts among them, may follow a name's first letter.
bool continues_name(std::int32_t code) {
  const auto category = utf8proc_category(code);
  return code == '\'' || is_letter(code) ||
         (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_NO);
}

// An accent may be saved as a character of its own, or within its letter.
std::string composed(const std::string& name) {
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> normal(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(name.c_str())), std::free);
  if (!normal) throw std::bad_alloc();
  return reinterpret_cast<const char*>(normal.get());
}

Integer power_of_ten(int exponent) { return Integer::from_digits("1" + std::string(exponent, '0')); }

class Lexer {
 public:
  explicit Lexer(const Source& source) : source_(source), text_(source.text()) {}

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
  std::string_view rest() const { return text_.substr(offset_); }
  char byte(std::size_t ahead = 0) const {
    return offset_ + ahead < text_.size() ? text_[offset_ + ahead] : '\0';
  }
  Span span() const { return {&source_, start_, std::max(offset_, start_ + 1)}; }

  // The next character, and its length in bytes.
  std::pair<std::int32_t, int> decode() const {
    std::int32_t code = 0;
    if (rest().empty()) return {0, 0};
    const auto length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest().data()), std::ssize(rest()), &code);
    if (length < 0 || code == 0) {
      throw Error(Span{&source_, offset_, offset_ + 1}, "this is not UTF-8 text", "save the file as UTF-8");
    }
    return {code, static_cast<int>(length)};
  }

  void advance() {
    column_ = byte() == '\t' ? (column_ / 8 + 1) * 8 : column_ + 1;
    offset_ += decode().second;
  }

  bool accept(std::string_view text) {
    if (!rest().starts_with(text)) return false;
    for (const std::size_t end = offset_ + text.size(); offset_ < end;) advance();
    return true;
  }

  bool skip_blanks() {
    while (!rest().empty()) {
      const std::int32_t code = decode().first;
      if (code == '\n' || code == '\r') {
        ++offset_;
        column_ = 0;
        starts_line_ = true;
      } else if (rest().starts_with("--")) {
        offset_ = std::min(text_.find_first_of("\r\n", offset_), text_.size());
      } else if (code == 0x200B || code == 0xFEFF) {
        offset_ += decode().second;
      } else if (code == '\t' || code == '\f' || utf8proc_category(code) == UTF8PROC_CATEGORY_ZS) {
        advance();
      } else {
        return true;
      }
    }
    return false;
  }

  void read(Token& token) {
    if (is_digit(byte())) return read_number(token);
    if (is_letter(decode().first)) return read_name(token);
    if (byte() == '"') return read_string(token);
    token.form = Token::Form::Symbol;
    for (const auto& [symbol, remedy] : kForeignSymbols) {
      if (accept(symbol))
        throw Error(span(), fmt::format("`{}` is not part of the language", symbol), std::string(remedy));
    }
    for (const std::string_view symbol : kSymbols) {
      if (token.text.empty() && accept(symbol)) token.text = symbol;
    }
    for (const auto& [symbol, plain] : kPaperSymbols) {
      if (token.text.empty() && accept(symbol)) token.text = plain;
    }
    if (token.text.empty()) {
      throw Error(span(), fmt::format("the character U+{:04X} has no meaning here", decode().first),
                  "remove it, or start a comment with `--`");
    }
  }

  void read_name(Token& token) {
    while (continues_name(decode().first)) advance();
    token.text = span().text();
    if (std::ranges::any_of(token.text, [](char c) { return c & 0x80; })) token.text = composed(token.text);
    for (const auto& [name, plain] : kPaperNames) {
      if (token.text == name) token.text = plain;
    }
    token.form = std::ranges::count(kKeywords, token.text) ? Token::Form::Symbol : Token::Form::Name;
  }

  void read_string(Token& token) {
    advance();
    while (!accept("\"")) {
      if (rest().empty() || byte() == '\n' || byte() == '\r')
        throw Error(span(), "this text has no closing quote", "add `\"`");
      advance();
    }
    token.form = Token::Form::String;
    token.text = text_.substr(start_ + 1, offset_ - start_ - 2);
  }

  std::string read_digits(std::string_view allowed = "0123456789") {
    std::string digits;
    for (; allowed.find(byte()) != std::string_view::npos; advance()) digits += byte();
    return digits;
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
    if (!continues_name(decode().first)) return;
    const bool is_imaginary = byte() == 'j';
    while (continues_name(decode().first)) advance();
    throw Error(
        span(), fmt::format("`{}` is neither a number nor a name", span().text()),
        is_imaginary ? "the imaginary unit is written i, as in 2i" : "a product needs its `*`, as in 2 * x");
  }

  ast::Number read_decimal() {
    ast::Number number;
    std::string digits = read_digits();
    std::ptrdiff_t exponent = 0;
    if (byte() == '.' && is_digit(byte(1))) {
      advance();
      const std::string fraction = read_digits();
      digits += fraction;
      exponent = -std::ssize(fraction);
      number.is_decimal = true;
    }
    if ((byte() == 'e' || byte() == 'E') && is_digit(byte(byte(1) == '-' || byte(1) == '+' ? 2 : 1))) {
      advance();
      const bool is_negative = !accept("+") && accept("-");
      const std::string written = read_digits();
      int magnitude = std::numeric_limits<int>::max();
      std::from_chars(written.data(), written.data() + written.size(), magnitude);
      exponent += is_negative ? -magnitude : magnitude;
      number.is_decimal = true;
    }
    if (std::abs(exponent) > kLargestExponent) {
      throw Error(span(), fmt::format("this number's exponent is past the limit of {}", kLargestExponent));
    }
    number.value = Integer::from_digits(digits);
    if (exponent > 0) number.value = number.value * power_of_ten(exponent);
    if (exponent < 0) number.value = number.value / power_of_ten(-exponent);
    number.is_imaginary = accept("i");
    return number;
  }

  const Source& source_;
  std::string_view text_;
  std::uint32_t offset_ = 0;
  std::uint32_t start_ = 0;
  int column_ = 0;
  bool starts_line_ = true;
};

}  // namespace

std::vector<Token> tokenise(const Source& source) { return Lexer(source).run(); }

}  // namespace tiezip
