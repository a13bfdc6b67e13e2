#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace tiezip {

struct Token;

enum class TextRole { Keyword, Declared, Builtin, Type, Literal, Constructor, Comment };

// A range of bytes in a line.
struct ColouredRange {
  std::size_t begin = 0;
  std::size_t end = 0;
  TextRole role = TextRole::Keyword;
};

// Gives `use` the tokens of one line of a spec. It steps over faults, and leaves out the end of a very long
// line. It does not call `use` for a line with many faults.
void with_tokens_of_line(std::string_view line, const std::function<void(const std::vector<Token>&)>& use);

// The parts of those tokens that stand out, and the comment, in order.
std::vector<ColouredRange> colour_spec_line(std::string_view line);

// A symbol of the papers, and what to type for it. No abbreviation starts with another.
struct SymbolAbbreviation {
  std::string_view typed;
  std::string_view symbol;
  std::string_view plain;
};

std::span<const SymbolAbbreviation> symbol_abbreviations();

}  // namespace tiezip
