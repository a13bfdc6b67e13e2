#include "exec/data/text_doubts.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

namespace tiezip {
namespace {

bool take_one_of(std::string_view& text, std::string_view marks) {
  if (text.empty() || marks.find(text[0]) == marks.npos) return false;
  text.remove_prefix(1);
  return true;
}

std::size_t take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  text.remove_prefix(count);
  return count;
}

// Nothing, or one of `points` with decimals and perhaps an exponent.
bool is_fraction(std::string_view text, std::string_view points) {
  if (text.empty()) return true;
  if (!take_one_of(text, points) || take_digits(text) == 0) return false;
  if (take_one_of(text, "eE")) {
    take_one_of(text, "+-");
    take_digits(text);
  }
  return text.empty();
}

// What follows the first digits of a number with `mark` between its thousands.
bool is_grouped(std::string_view text, std::string_view mark, std::string_view points) {
  std::size_t digits = 0;
  while (take_one_of(text, mark)) {
    digits = take_digits(text);
    // Lakhs and crores are groups of two.
    if (digits != 3 && (digits != 2 || mark != ",")) return false;
  }
  return digits == 3 && is_fraction(text, points);
}

// Cut at `mark`, but not within quotes or parentheses.
std::vector<std::string> fields_of(std::string_view line, char mark) {
  std::vector<std::string> fields(1);
  char closer = 0;
  for (const char c : line) {
    if (closer == 0 && (c == mark || c == '\t')) {
      fields.emplace_back();
      continue;
    }
    fields.back() += c;
    if (c == closer) {
      closer = 0;
    } else if (closer == 0 && (c == '"' || c == '(')) {
      closer = c == '(' ? ')' : c;
    }
  }
  std::erase(fields, "");
  return fields;
}

// A name in quotes, or a letter as in x or x1.
bool is_no_word(std::string_view name) {
  while (take_one_of(name, " ")) continue;
  if (name.starts_with('"')) return true;
  if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0) return false;
  name.remove_prefix(1);
  take_digits(name);
  return name.empty();
}

}  // namespace

bool may_be_one_number(std::string_view row) {
  take_one_of(row, "+-");
  const std::size_t digits = take_digits(row);
  if (digits == 0 || row.empty()) return false;
  return is_fraction(row, ",") || (digits <= 3 && (is_grouped(row, ",", ".") || is_grouped(row, " ", ".,") ||
                                                   is_grouped(row, ".", ",")));
}

bool names_columns(std::string_view line, std::string_view row, std::size_t width) {
  line.remove_prefix(std::min(line.find_first_not_of("# "), line.size()));
  const char mark = row.find(',') == row.npos ? ' ' : ',';
  const std::vector<std::string> names = fields_of(line, mark);
  if (names.size() != width) return false;
  const bool may_be_prose = line.find(mark == ',' ? ", " : " ") != line.npos;
  return !may_be_prose || std::ranges::all_of(names, is_no_word);
}

}  // namespace tiezip
