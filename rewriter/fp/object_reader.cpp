#include "rewriter/fp/object_reader.hpp"

#include <array>
#include <charconv>

#include <fmt/core.h>

namespace tiezip::fp {
namespace {

// As Backus prints them, and as a word processor leaves them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 12> kOtherSpellings = {{{"<", "⟨"},
                                                                                            {">", "⟩"},
                                                                                            {"<", "〈"},
                                                                                            {">", "〉"},
                                                                                            {":", "∘"},
                                                                                            {"->", "→"},
                                                                                            {"-", "−"},
                                                                                            {"*", "×"},
                                                                                            {"/", "÷"},
                                                                                            {"'", "‘"},
                                                                                            {"'", "’"},
                                                                                            {"=", "≡"}}};

constexpr const char* kObjectRemedy =
    "objects are written 12, -3/4, word, \"two words\", *t*, *f*, <> and <1, <2, 3>>";

}  // namespace

bool ObjectReader::next_token() {
  // Large objects are plain ASCII, which needs no decoding.
  while (byte() == ' ') ++offset_;
  const bool has_more = (byte() > ' ' && byte() < 0x7F && (byte() != '-' || byte(1) != '-')) || skip_blanks();
  start_ = offset_;
  return has_more;
}

bool ObjectReader::take(std::string_view symbol) {
  next_token();
  bool is_taken = byte() == symbol[0] && (symbol.size() == 1 || rest().starts_with(symbol));
  if (is_taken) offset_ += symbol.size();
  if (is_taken && std::isalpha(static_cast<unsigned char>(symbol[0])) && in_word()) {
    offset_ = start_;
    return false;
  }
  if (!is_taken && (byte() & 0x80) != 0) {
    for (const auto& [plain, other] : kOtherSpellings)
      is_taken = is_taken || (plain == symbol && accept(other));
  }
  if (is_taken) end_ = offset_;
  return is_taken;
}

void ObjectReader::expect(std::string_view symbol, const std::string& remedy) {
  if (!take(symbol)) throw unexpected(fmt::format("`{}`", symbol), remedy);
}

void ObjectReader::expect_end(std::string_view expected, const std::string& remedy) {
  if (next_token()) throw unexpected(expected, remedy);
}

Error ObjectReader::unexpected(std::string_view expected, const std::string& remedy) {
  if (!next_token())
    return {Span{&source_, end_, end_ + 1}, fmt::format("expected {}, but the text ends", expected), remedy};
  const std::int32_t code = decode().first;
  const bool is_word = in_word();
  if (is_word) read_word();
  if (!is_word) advance();
  const std::string found = is_word || (code > ' ' && code < 0x7F)
                                ? fmt::format("`{:.40}`", span().text())
                                : fmt::format("the character U+{:04X}", code);
  return {
      span(), fmt::format("expected {}, but found {}", expected, found),
      code == '#' || code == '{' ? "a comment starts with `--`, and a sequence is written <1, 2>" : remedy};
}

Object ObjectReader::object() {
  std::vector<Object> items;
  std::vector<std::size_t> open;  // where the items of each unfinished sequence begin
  while (true) {
    if (!take("<")) {
      items.push_back(atom());
      end_ = offset_;
    } else if (take(">")) {
      items.push_back(Object::sequence({}));
    } else {
      open.push_back(items.size());
      continue;
    }
    for (; !open.empty() && !take(","); open.pop_back()) {
      if (!take(">")) throw unexpected("`,` or `>`", "a sequence is written <1, 2, 3>");
      const auto first = items.begin() + open.back();
      *first = Object::sequence({std::move_iterator(first), std::move_iterator(items.end())});
      items.resize(open.back() + 1);
    }
    if (open.empty()) return std::move(items[0]);
  }
}

Object ObjectReader::atom() {
  next_token();
  if (is_digit(byte(byte() == '-' || byte() == '+' ? 1 : 0)) || rest().starts_with("−")) return number();
  if (take("*t*") || take("*T*")) return Object::boolean(true);
  if (take("*f*") || take("*F*")) return Object::boolean(false);
  if (take("⊥") || take("?")) return {};
  if (byte() == '"') return Object::string(read_string(), true);
  if (at_letter()) return Object::string(read_word(), false);
  throw unexpected("an object", kObjectRemedy);
}

Object ObjectReader::number() {
  std::int64_t small = 0;
  const auto [end, failure] = std::from_chars(rest().data(), rest().data() + rest().size(), small);
  if (failure == std::errc() && (*end == ',' || *end == '>')) {
    offset_ = end - text_.data();
    return Object::integer(small);
  }
  const bool is_negative = !accept("+") && (accept("-") || accept("−"));
  Rational value = unsigned_number();
  if (accept("/")) {
    const Rational divisor = unsigned_number();
    if (divisor.is_zero()) throw Error(span(), "this fraction divides by 0");
    value = value / divisor;
  }
  return Object::number(is_negative ? -value : value);
}

Rational ObjectReader::unsigned_number() {
  if (is_digit(byte())) {
    ast::Number read = read_decimal();
    if (!read.is_imaginary && !in_word()) return std::move(read.value);
  }
  read_word();
  throw Error(span(), fmt::format("`{:.40}` is no number", span().text()),
              "numbers are written 12, -3/4 and 2.5e3; put other text in double quotes");
}

}  // namespace tiezip::fp
