#include "prover/blocks/text_edit.hpp"

#include "rewriter/syntax/lexer.hpp"

namespace tiezip {
namespace {

std::size_t start_of_line(std::string_view text, std::size_t offset) {
  return text.substr(0, offset).find_last_of("\r\n") + 1;
}

}  // namespace

std::string indent_at(std::string_view text, std::size_t offset) {
  const std::size_t start = start_of_line(text, offset);
  std::string before(text.substr(start, offset - start));
  if (before.find_first_not_of(" \t") == std::string::npos) return before;
  // The lexer knows how wide each character is.
  const Source line("", before + ";");
  std::string blanks(tokenise(line).back().column, ' ');
  return blanks;
}

std::size_t end_of_line(std::string_view text, std::size_t offset) {
  return std::min(text.find_first_of("\r\n", offset), text.size());
}

std::size_t before_blanks(std::string_view text, std::size_t offset) {
  return text.substr(0, offset).find_last_not_of(" \t") + 1;
}

std::string indented(std::string_view lines, std::string_view indent) {
  std::string result;
  if (lines.ends_with('\n')) lines.remove_suffix(1);
  for (const char character : lines) {
    if (character != '\n' && (result.empty() || result.back() == '\n')) result += indent;
    result += character;
  }
  return result;
}

TextEdit lines_in_place_of(std::string_view text, TextRange range, std::string_view lines,
                           std::string_view indent) {
  range.begin = before_blanks(text, range.begin);
  return {range, (range.begin == start_of_line(text, range.begin) ? "" : "\n") + indented(lines, indent)};
}

}  // namespace tiezip
