#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "prover/export/markup.hpp"

namespace tiezip {
namespace {

// The reasons of a calculation stand in one column, unless a formula is longer than this.
constexpr std::size_t kWidestAligned = 72;

std::size_t width_of(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

// Nothing is markup in code, but for what would end it.
std::string as_code(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '`' || c == '\n' || c == '\r'; }, ' ');
  return text;
}

std::string with_symbols(std::string source) {
  for (const auto& [plain, symbol] :
       {std::pair("><", "⋈"), {"<=", "≤"}, {">=", "≥"}, {"!=", "≠"}, {"->", "→"}, {"=>", "⇒"}})
    boost::replace_all(source, plain, symbol);
  return as_code(std::move(source));
}

class Markdown : public Markup {
 public:
  std::string name(const std::string& text) const override { return "`" + as_code(text) + "`"; }
  std::string formula(const std::string& source) const override { return "`" + with_symbols(source) + "`"; }
  std::string strong(const std::string& prose) const override { return "**" + prose + "**"; }
  std::string emphasised(const std::string& prose) const override { return "*" + prose + "*"; }
  std::string end_of_proof() const override { return "∎"; }
  std::string heading(int rank, const std::string& prose) const override {
    return std::string(rank, '#') + " " + prose;
  }
  std::string document(const std::string& prose) const override { return prose.substr(0, prose.size() - 1); }

  std::string display(std::span<const Row> rows) const override {
    std::vector<std::string> lines;
    std::size_t column = 0;
    for (const Row& row : rows) {
      const std::size_t width =
          width_of(lines.emplace_back(fmt::format("{:2}", row.left) + with_symbols(row.formula)));
      if (!row.reason.empty() && width <= kWidestAligned) column = std::max(column, width);
    }
    std::string text = "```text\n";
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::string gap(column - std::min(column, width_of(lines[i])) + 3, ' ');
      text += lines[i] + (rows[i].reason.empty() ? "" : gap + "{ " + as_code(rows[i].reason) + " }") + "\n";
    }
    return text + "```";
  }
};

}  // namespace

std::unique_ptr<Markup> markdown_markup() { return std::make_unique<Markdown>(); }

}  // namespace tiezip
