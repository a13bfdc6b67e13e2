#include "rewriter/syntax/scanner.hpp"

#include <charconv>
#include <cstdlib>

#include <fmt/core.h>
#include <utf8proc.h>

#include "rewriter/base/encoding.hpp"
#include "rewriter/base/error.hpp"

namespace tiezip {
namespace {

constexpr int kLargestExponent = 100000;
// A few characters such as 1e99999 take much time and memory, so a text may hold only so many.
constexpr int kOrdinaryExponent = 1000;
constexpr int kMostHugeNumbers = 100;

bool is_letter(std::int32_t code) {
  const auto category = utf8proc_category(code);
  return code == '_' || (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO);
}

// Marks and digits of any script, subscripts among them, may follow a name's first letter.
bool continues_name(std::int32_t code) {
  const auto category = utf8proc_category(code);
  return is_letter(code) || (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_NO);
}

// An accent may be saved as a character of its own, or within its letter.
std::string composed(const std::string& name) {
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> normal(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(name.c_str())), std::free);
  if (!normal) throw std::bad_alloc();
  return reinterpret_cast<const char*>(normal.get());
}

Integer power_of_ten(int exponent) { return Integer::from_digits("1" + std::string(exponent, '0')); }

}  // namespace

std::pair<std::int32_t, int> Scanner::decode() const {
  std::int32_t code = 0;
  if (rest().empty()) return {0, 0};
  const auto length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest().data()), std::ssize(rest()), &code);
  if (length < 0 || code == 0) {
    throw Error(
        Span{&source_, offset_, offset_ + 1},
        fmt::format("this is {}",
                    length < 0 ? kNotUtf8 : "not UTF-8 text, but may be UTF-16 with no byte order mark"),
        "save the file as UTF-8");
  }
  return {code, static_cast<int>(length)};
}

void Scanner::advance() {
  column_ = byte() == '\t' ? (column_ / 8 + 1) * 8 : column_ + 1;
  offset_ += decode().second;
}

bool Scanner::accept(std::string_view text) {
  if (!rest().starts_with(text)) return false;
  for (const std::size_t end = offset_ + text.size(); offset_ < end;) advance();
  return true;
}

bool Scanner::skip_blanks() {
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

bool Scanner::at_letter() const { return is_letter(decode().first); }

bool Scanner::in_word(char also) const { return byte() == also || continues_name(decode().first); }

std::string Scanner::read_word(char also) {
  while (in_word(also)) advance();
  const std::string word(span().text());
  return std::ranges::any_of(word, [](char c) { return c & 0x80; }) ? composed(word) : word;
}

std::string Scanner::read_string() {
  advance();
  while (!accept("\"")) {
    if (rest().empty() || byte() == '\n' || byte() == '\r')
      throw Error(span(), "this text has no closing quote", "add `\"`");
    advance();
  }
  return std::string(text_.substr(start_ + 1, offset_ - start_ - 2));
}

std::string Scanner::read_digits(std::string_view allowed) {
  std::string digits;
  for (; allowed.find(byte()) != std::string_view::npos; advance()) digits += byte();
  return digits;
}

ast::Number Scanner::read_decimal() {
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
  if (std::abs(exponent) > kOrdinaryExponent + std::ssize(digits) && ++huge_numbers_ > kMostHugeNumbers) {
    throw Error(span(), fmt::format("more numbers than the limit of {} have an exponent past {}",
                                    kMostHugeNumbers, kOrdinaryExponent));
  }
  number.value = Integer::from_digits(digits);
  if (exponent > 0) number.value = number.value * power_of_ten(exponent);
  if (exponent < 0) number.value = number.value / power_of_ten(-exponent);
  number.is_imaginary = accept("i");
  return number;
}

}  // namespace tiezip
