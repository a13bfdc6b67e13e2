#include "workspace/editing/colouring.hpp"

#include <algorithm>
#include <array>

#include "rewriter/base/error.hpp"
#include "rewriter/modules/builtins.hpp"
#include "rewriter/modules/prelude.hpp"
#include "rewriter/syntax/block_parser.hpp"
#include "rewriter/syntax/lexer.hpp"

namespace tiezip {
namespace {

constexpr std::size_t kLongestLine = 4000;
constexpr int kMostFaults = 8;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool opens_declaration(const Token& token) {
  return is_among(token.text, {"theorem", "example", "import", "partial", "proof"});
}

bool opens_proof_line(const Token& token) {
  return token.column > 0 && (names_move(token.text) || is_among(token.text, {"base", "step", "case"}));
}

std::optional<TextRole> role_of_builtin(const std::string& name) {
  try {
    if (const std::optional<Builtin> builtin = find_builtin(name))
      return builtin->form == Builtin::Form::Conversion ? TextRole::Type : TextRole::Builtin;
  } catch (const Error&) {
    return std::nullopt;
  }
  if (prelude()->scope.contains(name)) return TextRole::Builtin;
  return std::nullopt;
}

std::optional<TextRole> role_of_name(std::span<const Token> line, std::size_t index) {
  const Token& token = line[index];
  if (index == 0) {
    if (opens_declaration(token) || opens_proof_line(token)) return TextRole::Keyword;
    if (token.column == 0) return TextRole::Declared;
  }
  if (index == 1 && is_among(line[0].text, {"theorem", "partial"})) return TextRole::Declared;
  if (token.text == "by") return TextRole::Keyword;
  if (opens_proof_line(line[0]) && is_among(token.text, {"on", "as", "with", "generalising", "tie", "zip"}))
    return TextRole::Keyword;
  return role_of_builtin(token.text);
}

std::optional<TextRole> role_of(std::span<const Token> line, std::size_t index) {
  const Token& token = line[index];
  if (token.form == Token::Form::Name) return role_of_name(line, index);
  if (token.form != Token::Form::Symbol || token.is("true") || token.is("false")) return TextRole::Literal;
  if (token.is("|") || token.is("><")) return TextRole::Constructor;
  if (token.text[0] >= 'a' && token.text[0] <= 'z') return TextRole::Keyword;
  return std::nullopt;
}

// Turns each byte of the fault into a space.
void blank_out(std::string& line, const Location& fault) {
  std::size_t column = 0;
  for (char& byte : line) {
    if ((byte & 0xC0) != 0x80) ++column;
    if (column >= fault.column && column < fault.column + fault.width) byte = ' ';
  }
}

}  // namespace

void with_tokens_of_line(std::string_view line, const std::function<void(const std::vector<Token>&)>& use) {
  std::string text(line.substr(0, kLongestLine));
  // A Source drops a byte order mark, which would shift the offsets.
  if (text.starts_with("\xEF\xBB\xBF")) text.replace(0, 3, "   ");
  for (int faults = 0; faults <= kMostFaults; ++faults) {
    try {
      const Source source("", text);
      return use(tokenise(source));
    } catch (const Error& fault) {
      if (fault.location()) blank_out(text, *fault.location());
    }
  }
}

std::vector<ColouredRange> colour_spec_line(std::string_view line) {
  std::vector<ColouredRange> ranges;
  with_tokens_of_line(line, [&](const std::vector<Token>& tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (const auto role = role_of(tokens, i))
        ranges.push_back({tokens[i].span.begin, tokens[i].span.end, *role});
    }
    const std::size_t comment =
        line.substr(0, kLongestLine).find("--", tokens.empty() ? 0 : tokens.back().span.end);
    if (comment != std::string::npos) ranges.push_back({comment, line.size(), TextRole::Comment});
  });
  return ranges;
}

std::span<const SymbolAbbreviation> symbol_abbreviations() {
  static constexpr std::array<SymbolAbbreviation, 13> kAll = {{{"\\zip", "⋈", "><"},
                                                               {"\\<", "⟨", "["},
                                                               {"\\>", "⟩", "]"},
                                                               {"\\o", "∘", "."},
                                                               {"\\pi0", "π₀", "pi0"},
                                                               {"\\pi1", "π₁", "pi1"},
                                                               {"\\le", "≤", "<="},
                                                               {"\\ge", "≥", ">="},
                                                               {"\\ne", "≠", "!="},
                                                               {"\\x", "×", "*"},
                                                               {"\\=>", "⇒", "=>"},
                                                               {"\\to", "→", "->"},
                                                               {"\\all", "∀", "forall"}}};
  return kAll;
}

}  // namespace tiezip
