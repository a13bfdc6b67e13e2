#pragma once

#include <algorithm>
#include <utility>

#include "rewriter/syntax/ast.hpp"

namespace tiezip {

// Reads the characters of a text as people save it: the blanks, comments, words, strings and numbers that
// all notations share. Throws Error.
class Scanner {
 protected:
  explicit Scanner(const Source& source) : source_(source), text_(source.text()) {}

  static bool is_digit(char c) { return c >= '0' && c <= '9'; }
  std::string_view rest() const { return text_.substr(offset_); }
  char byte(std::size_t ahead = 0) const {
    return offset_ + ahead < text_.size() ? text_[offset_ + ahead] : '\0';
  }
  // From start_ to here.
  Span span() const { return {&source_, start_, std::max(offset_, start_ + 1)}; }
  // The next character, and its length in bytes.
  std::pair<std::int32_t, int> decode() const;
  bool at_letter() const;
  // Whether the next character can go on a word, or is `also`.
  bool in_word(char also = '_') const;

  void advance();
  bool accept(std::string_view text);
  // False at the end of the text.
  bool skip_blanks();
  // These two read what begins at start_.
  std::string read_word(char also = '_');
  std::string read_string();
  std::string read_digits(std::string_view allowed = "0123456789");
  ast::Number read_decimal();

  const Source& source_;
  std::string_view text_;
  std::uint32_t offset_ = 0;
  std::uint32_t start_ = 0;
  int column_ = 0;
  bool starts_line_ = true;

 private:
  int huge_numbers_ = 0;
};

}  // namespace tiezip
