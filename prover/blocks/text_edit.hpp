#pragma once

#include <string>
#include <string_view>

#include "rewriter/terms/printed_term.hpp"

// Changes to a text in which indentation matters.
namespace tiezip {

struct TextEdit {
  TextRange range;
  std::string text;

  std::string applied_to(std::string whole) const {
    return whole.replace(range.begin, range.end - range.begin, text);
  }
};

// Blanks that reach the column of `offset`.
std::string indent_at(std::string_view text, std::size_t offset);
std::size_t end_of_line(std::string_view text, std::size_t offset);
// Goes back over the spaces and tabs before `offset`.
std::size_t before_blanks(std::string_view text, std::size_t offset);

// With `indent` before each line that is not empty, and no line ending after the last.
std::string indented(std::string_view lines, std::string_view indent);

// Puts `lines`, indented, on lines of their own in the place of `range`.
TextEdit lines_in_place_of(std::string_view text, TextRange range, std::string_view lines,
                           std::string_view indent);

}  // namespace tiezip
