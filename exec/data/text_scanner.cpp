#include "exec/data/text_scanner.hpp"

#include <algorithm>
#include <array>

#include <boost/algorithm/string/predicate.hpp>

#include "exec/data/number_text.hpp"

namespace tiezip {
namespace {

constexpr std::string_view kPunctuation = " \t\n,;|\"'()[]{}";
constexpr std::string_view kBrackets = "()[]{}";
constexpr std::string_view kCommaRemedy =
    "write decimals with a point and no thousands separator, and put one kind of separator between values";

constexpr std::array<bool, 256> kIsPunctuation = [] {
  std::array<bool, 256> table{};
  for (const char c : kPunctuation) table[c] = true;
  return table;
}();

bool is_punctuation(char c) { return kIsPunctuation[static_cast<unsigned char>(c)]; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string_view word_at(std::string_view text, std::size_t start) {
  text.remove_prefix(std::min(start, text.size()));
  return text.substr(0, std::ranges::find_if(text, is_punctuation) - text.begin());
}

// A number, what a broken one looks like, or a mark for a missing one.
bool might_be_data(std::string_view word) {
  constexpr std::array kMissing{"na", "n/a", "<na>", "null", "none", "nil", "missing", "-", "?"};
  const auto is_spelled = [&](const char* mark) { return boost::iequals(word, mark); };
  const auto letter =
      std::ranges::find_if(word, [](char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; });
  return written_kind(word) || std::ranges::any_of(kMissing, is_spelled) ||
         (word.size() > 1 && word[0] == '#') || std::any_of(word.begin(), letter, is_digit);
}

// It has words, and no numbers unless it starts like a sentence, as "Readings of 3 May" does.
bool is_heading(std::string_view line) {
  std::size_t leading_words = 0;
  for (std::size_t place = 0; place < line.size(); ++place) {
    const std::string_view word = word_at(line, place);
    if (word.empty()) continue;
    if (might_be_data(word)) {
      const std::string_view before = line.substr(0, place);
      const bool is_one_field = before.find_first_of(",;|\t=([{") == line.npos;
      return is_one_field && (leading_words >= 2 || (leading_words == 1 && !written_kind(word)));
    }
    ++leading_words;
    place += word.size();
  }
  return leading_words > 0;
}

}  // namespace

TextScanner::TextScanner(std::string_view text, std::string name) : text_(text), name_(std::move(name)) {
  skip_headings();
  cell_ = text_.substr(place_, 0);
}

void TextScanner::skip_headings() {
  for (; place_ < text_.size(); skip_line(), ++place_) {
    const std::string_view line = text_.substr(place_, text_.find('\n', place_) - place_);
    if (is_comment() || line.find_first_not_of(" \t,;|\"") == line.npos) continue;
    if (!is_heading(line)) return;
    headings_.push_back(line);
  }
  place_ = text_.size();
}

void TextScanner::skip_line() { place_ = std::min(text_.find('\n', place_), text_.size()); }

// A Markdown fence counts as one. A spreadsheet's error values, such as #N/A and #DIV/0!, do not.
bool TextScanner::is_comment() const {
  if (text_[place_] != '#') return text_[place_] == '`' && text_.substr(place_).starts_with("```");
  const std::string_view word = word_at(text_, place_);
  return word != "#N/A" && !word.ends_with('!') && !word.ends_with('?');
}

TextScanner::Token TextScanner::next() {
  while (place_ < text_.size()) {
    const char c = text_[place_];
    if (is_comment()) {
      skip_line();
      continue;
    }
    if (!is_punctuation(c)) {
      take_cell();
      return Token::Cell;
    }
    ++place_;
    if (c == '"') is_quoted_ = !is_quoted_;
    if (c == '\n') is_quoted_ = false;
    const bool is_end =
        c == '\n' ? open_brackets_.empty() : kBrackets.find(c) != text_.npos && take_bracket(c);
    if (is_end && record_cells_ > 0) return end_record();
  }
  if (!open_brackets_.empty()) throw error("the data is cut off: a bracket is never closed");
  return record_cells_ > 0 ? end_record() : Token::TextEnd;
}

TextScanner::Token TextScanner::end_record() {
  record_cells_ = 0;
  record_has_tight_comma_ = record_has_other_gap_ = false;
  return Token::RecordEnd;
}

// Whether it ends a record. Parentheses round one cell, as Python writes a complex number, do not.
bool TextScanner::take_bracket(char bracket) {
  const std::size_t kind = kBrackets.find(bracket);
  if (kind % 2 == 0) {
    open_brackets_ += bracket;
    return false;
  }
  if (!open_brackets_.ends_with(kBrackets[kind - 1])) throw error("a bracket after this closes nothing");
  open_brackets_.pop_back();
  if (bracket != ')') return true;
  const bool holds_one_cell = cell_.data() > text_.data() && *(cell_.data() - 1) == '(';
  if (holds_one_cell && text_[place_ - 2] != ',' && written_kind(cell_) != InputHint::Written::Complex) {
    throw error("parentheses round one number may or may not make it negative",
                "write a minus sign, or leave them out");
  }
  return !holds_one_cell && !open_brackets_.ends_with('(');
}

void TextScanner::take_cell() {
  const std::size_t start = place_;
  const std::size_t gap_start = cell_.data() + cell_.size() - text_.data();
  place_ += word_at(text_, start).size();
  // A sign that stands alone joins the parts of a complex number.
  const std::size_t sign =
      place_ < text_.size() && text_[place_] == ' ' ? text_.find_first_not_of(' ', place_) : text_.npos;
  if (sign != text_.npos && (text_[sign] == '+' || text_[sign] == '-') && word_at(text_, sign).size() == 1) {
    const std::size_t second = std::min(text_.find_first_not_of(' ', sign + 1), text_.size());
    place_ = second + word_at(text_, second).size();
  }
  cell_ = text_.substr(start, place_ - start);
  if (record_cells_++ > 0) check_gap(gap_start);
}

void TextScanner::check_gap(std::size_t start) {
  const std::string_view gap = text_.substr(start, cell_.data() - text_.data() - start);
  const auto separators = std::ranges::count_if(gap, [](char c) { return c == ',' || c == ';' || c == '|'; });
  if (separators > 1 && gap.find('#') == gap.npos)
    throw error("a value is missing before this one", "fill in the empty cell");
  const bool is_tight = gap == "," && is_digit(text_[start - 1]) && is_digit(cell_[0]);
  has_tight_comma_ = has_tight_comma_ || is_tight;
  if (!open_brackets_.empty()) return;
  record_has_tight_comma_ = record_has_tight_comma_ || is_tight;
  record_has_other_gap_ = record_has_other_gap_ || gap.find(',') == gap.npos;
  const bool is_padded = cell_.size() > 1 && cell_[0] == '0' && is_digit(cell_[1]);
  if ((record_has_tight_comma_ && record_has_other_gap_) || (is_tight && (is_quoted_ || is_padded))) {
    throw error("a comma here could be a decimal comma, a thousands separator or the end of a value",
                std::string(kCommaRemedy));
  }
}

Error TextScanner::error(const std::string& message, std::string remedy) const {
  const std::string_view before = text_.substr(0, cell_.data() - text_.data());
  const std::size_t line_start = before.rfind('\n') + 1;
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  Location location;
  location.file = name_;
  location.line = 1 + std::ranges::count(before, '\n');
  location.column = 1 + std::ranges::count_if(before.substr(line_start), starts_character);
  location.width = std::max<std::size_t>(1, std::ranges::count_if(cell_, starts_character));
  location.line_text = text_.substr(line_start, text_.find('\n', line_start) - line_start);
  return {std::move(location), message, std::move(remedy)};
}

}  // namespace tiezip
