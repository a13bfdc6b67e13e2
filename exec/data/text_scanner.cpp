#include "exec/data/text_scanner.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>

#include "exec/data/number_text.hpp"

namespace tiezip {
namespace {

constexpr std::string_view kPunctuation = " \t\n,;|\"'()[]{}";
constexpr std::string_view kBrackets = "()[]{}";
constexpr const char* kThousandsDoubt =
    "what stands before this could be a thousands separator or the end of a value";
constexpr std::string_view kCommaRemedy =
    "write decimals with a point and no thousands separator, and put one kind of separator between values";

constexpr std::array<bool, 256> kIsPunctuation = [] {
  std::array<bool, 256> table{};
  for (const char c : kPunctuation) table[c] = true;
  return table;
}();

bool is_punctuation(char c) { return kIsPunctuation[static_cast<unsigned char>(c)]; }
bool is_separator(char c) { return c == ',' || c == ';' || c == '|'; }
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

bool is_digits(std::string_view word) { return std::ranges::all_of(word, is_digit); }

// As 1 and 500.25 may be.
bool may_be_groups(std::string_view left, std::string_view right) {
  if (left.starts_with('-')) left.remove_prefix(1);
  right = right.substr(0, right.find('.'));
  return left.size() <= 3 && right.size() == 3 && is_digits(left) && is_digits(right);
}

// As in 1'234, or in 1 050, whose zero is no padding to a common width.
bool may_be_thousands(std::string_view left, std::string_view gap, std::string_view right) {
  if (gap == "'") return is_digit(left.back()) && is_digit(right[0]);
  return gap == " " && right[0] == '0' && left.size() < (left[0] == '-' ? 4 : 3) &&
         may_be_groups(left, right);
}

// As in 1 +2j, or in [1. -2.j], which is how NumPy prints an array.
bool may_be_one_complex(std::string_view left, std::string_view gap, std::string_view right,
                        bool is_bracketed) {
  using Written = InputHint::Written;
  if ((right[0] != '+' && right[0] != '-') || is_digit(right.back())) return false;
  const bool has_points = left.find('.') != left.npos && right.find('.') != right.npos;
  return ((right[0] == '+' && left[0] != '+') || (is_bracketed && has_points)) &&
         gap.find_first_not_of(' ') == gap.npos && written_kind(left) != Written::Complex &&
         written_kind(right) == Written::Complex && written_kind(right.substr(0, right.size() - 1));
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
    if (is_separator(c) || c == '\t') ++fields_.separators;
    if (c == '\t') ++fields_.tabs;
    if (c == '\n') {
      is_quoted_ = false;
      check_fields();
    }
    const bool is_end =
        c == '\n' ? open_brackets_.empty() : kBrackets.find(c) != text_.npos && take_bracket(c);
    if (is_end && record_cells_ > 0) return end_record();
  }
  if (!open_brackets_.empty()) throw error("the data is cut off: a bracket is never closed");
  check_fields();
  return record_cells_ > 0 ? end_record() : Token::TextEnd;
}

// At the end of a line. Rows of a table that lack different cells would else pass for rows of a narrower one.
void TextScanner::check_fields() {
  const Fields line = std::exchange(fields_, {});
  const bool is_only_indented = line.values == 1 && line.separators == line.tabs;
  if (line.values == 0 || record_cells_ == 0 || is_only_indented || !open_brackets_.empty()) return;
  if (first_fields_.values == 0) first_fields_ = line;
  if (line.separators == first_fields_.separators && line.values == first_fields_.values &&
      line.sum_of_places != first_fields_.sum_of_places)
    throw error("a value is missing: this row and the first leave different cells empty",
                "fill in the empty cells");
}

TextScanner::Token TextScanner::end_record() {
  const Groups groups = std::exchange(groups_, {});
  if (!groups.cell.empty() && groups.is_fenced && !groups.is_ruled_out)
    throw error_at(groups.cell, kThousandsDoubt, std::string(kCommaRemedy));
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
  const std::string_view previous = cell_;
  place_ += word_at(text_, start).size();
  // A sign that stands alone joins the parts of a complex number.
  const std::size_t sign =
      place_ < text_.size() && text_[place_] == ' ' ? text_.find_first_not_of(' ', place_) : text_.npos;
  if (sign != text_.npos && (text_[sign] == '+' || text_[sign] == '-') && word_at(text_, sign).size() == 1) {
    const std::size_t second = std::min(text_.find_first_not_of(' ', sign + 1), text_.size());
    place_ = second + word_at(text_, second).size();
  }
  cell_ = text_.substr(start, place_ - start);
  ++fields_.values;
  fields_.sum_of_places += fields_.separators;
  if (record_cells_++ > 0) check_gap(previous);
}

void TextScanner::check_gap(std::string_view previous) {
  const std::size_t start = previous.data() + previous.size() - text_.data();
  const std::string_view gap = text_.substr(start, cell_.data() - text_.data() - start);
  const bool is_bracketed = !open_brackets_.empty();
  if (std::ranges::count_if(gap, is_separator) > 1 && gap.find('#') == gap.npos)
    throw error("a value is missing before this one", "fill in the empty cell");
  if (may_be_thousands(previous, gap, cell_)) throw error(kThousandsDoubt, std::string(kCommaRemedy));
  if (may_be_one_complex(previous, gap, cell_, is_bracketed)) {
    throw error("this could be a value or the imaginary part of the one before it",
                "write 1+2j or 1 + 2j for one value, and put a comma between two");
  }
  const bool is_tight = gap == "," && is_digit(previous.back()) && is_digit(cell_[0]);
  has_tight_comma_ = has_tight_comma_ || is_tight;
  if (is_bracketed && gap.find_first_of("()[]{}\n") != gap.npos) return;
  note_groups(previous, gap);
  record_has_tight_comma_ = record_has_tight_comma_ || is_tight;
  record_has_other_gap_ = record_has_other_gap_ || gap.find(',') == gap.npos;
  const bool is_padded = cell_.size() > 1 && cell_[0] == '0' && is_digit(cell_[1]);
  const bool looks_like_one_number = is_quoted_ || is_padded || previous == "-0";
  if ((record_has_tight_comma_ && record_has_other_gap_) ||
      (is_tight && !is_bracketed && looks_like_one_number)) {
    throw error("a comma here could be a decimal comma, a thousands separator or the end of a value",
                std::string(kCommaRemedy));
  }
}

void TextScanner::note_groups(std::string_view previous, std::string_view gap) {
  if (groups_.is_ruled_out) return;
  const bool is_narrow = gap == " " || gap == ",";
  // Wider spaces alone only line up columns.
  if (is_quoted_ || (!is_narrow && gap.find_first_not_of(' ') != gap.npos)) groups_.is_fenced = true;
  if (!is_narrow) return;
  groups_.is_ruled_out = !may_be_groups(previous, cell_);
  groups_.cell = cell_;
}

Error TextScanner::error_at(std::string_view part, const std::string& message, std::string remedy) const {
  const std::string_view before = text_.substr(0, part.data() - text_.data());
  const std::size_t line_start = before.rfind('\n') + 1;
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  Location location;
  location.file = name_;
  location.line = 1 + std::ranges::count(before, '\n');
  location.column = 1 + std::ranges::count_if(before.substr(line_start), starts_character);
  location.width = std::max<std::size_t>(1, std::ranges::count_if(part, starts_character));
  location.line_text = text_.substr(line_start, text_.find('\n', line_start) - line_start);
  return {std::move(location), message, std::move(remedy)};
}

}  // namespace tiezip
