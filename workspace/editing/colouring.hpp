#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace tiezip {

enum class TextRole { Keyword, Declared, Builtin, Type, Literal, Constructor, Comment };

// A range of bytes in a line.
struct ColouredRange {
  std::size_t begin = 0;
  std::size_t end = 0;
  TextRole role = TextRole::Keyword;
};

// The parts of one line of a spec that stand out, in order, as the lexer reads them. It steps over faults,
// and leaves the end of a very long line plain.
std::vector<ColouredRange> colour_spec_line(std::string_view line);

// A symbol of the papers, and what to type for it. No abbreviation starts with another.
struct SymbolAbbreviation {
  std::string_view typed;
  std::string_view symbol;
  std::string_view plain;
};

std::span<const SymbolAbbreviation> symbol_abbreviations();

}  // namespace tiezip
