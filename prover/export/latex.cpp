#include <algorithm>
#include <array>

#include <boost/locale/encoding_utf.hpp>
#include <fmt/core.h>

#include "prover/export/markup.hpp"

namespace tiezip {
namespace {

constexpr std::string_view kPreamble = R"(\documentclass{article}
\usepackage{amssymb}
\usepackage[margin=25mm]{geometry}
\raggedright
\setlength{\parskip}{\medskipamount}
% A character that the standard fonts lack, by its code point.
\newcommand{\codepoint}[1]{{\upshape\scriptsize[U+#1]}}
\newenvironment{calculation}{\par\begingroup\setlength{\parskip}{2pt}}{\par\endgroup\medskip}
% The space between a function and its argument, where a long line may break.
\newcommand{\applied}{\penalty900\;}
% One line: what stands in the margin, the formula, and its reason.
\newcommand{\step}[3]{\par\hangindent=5em\makebox[3em][r]{$#1$\enspace}$#2$#3\par}
\newcommand{\by}[1]{\nobreak\hfill\penalty50\hskip1em\null\nobreak\hfill\mbox{\small$\{$\,#1\,$\}$}}
\begin{document}

)";

// Longer ones come first.
constexpr auto kSymbols = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"><", R"(\bowtie )"},
    {"<=", R"(\le )"},
    {">=", R"(\ge )"},
    {"!=", R"(\ne )"},
    {"==", R"(\equiv )"},
    {"&&", R"(\land )"},
    {"||", R"(\lor )"},
    {"->", R"(\to )"},
    {"=>", R"(\Rightarrow )"},
    {"//", R"(\mathbin{/\!/})"},
    {"|", R"(\mid )"},
    {"[", R"(\langle )"},
    {"]", R"(\rangle )"},
    {"*", R"(\times )"},
    {"%", R"(\bmod )"},
    {"^", R"(\mathbin{\uparrow})"},
    {",", R"(,\allowbreak )"},
});

// From α on. The omicron looks like an o.
constexpr auto kGreek = std::to_array<std::string_view>(
    {"alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",      "eta",  "theta", "iota",
     "kappa", "lambda", "mu",      "nu",    "xi",      "mathit{o}", "pi",   "rho",   "varsigma",
     "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",       "omega"});

std::string character(char32_t code) {
  if (code >= U'α' && code <= U'ω') return fmt::format("\\ensuremath{{\\{}}}", kGreek[code - U'α']);
  if (code >= U'₀' && code <= U'₉') return fmt::format("\\ensuremath{{{{}}_{}}}", code - U'₀');
  if (code < U' ' || code > U'~')
    return fmt::format("\\codepoint{{{:04X}}}", static_cast<std::uint32_t>(code));
  const auto plain = static_cast<char>(code);
  if (std::string_view("#$%&_{}").find(plain) != std::string_view::npos) return {'\\', plain};
  if (std::string_view("\\^~<>|\"`").find(plain) != std::string_view::npos)
    return fmt::format("\\texttt{{\\char{}}}", int{plain});
  return {plain};
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char32_t code :
       boost::locale::conv::utf_to_utf<char32_t>(text.data(), text.data() + text.size()))
    result += character(code);
  return result;
}

bool is_in_word(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_' || c == '\'' || c == '#' || c >= 0x80;
}

std::string word(std::string_view text) {
  const std::size_t stem = text.find_last_not_of('\'') + 1;
  if (std::isdigit(static_cast<unsigned char>(text[0])) != 0 || (stem == 1 && std::isalpha(text[0]) != 0))
    return "{" + escaped(text) + "}";
  if (text == "if" || text == "then" || text == "else" || text == "where")
    return fmt::format("\\textbf{{{}}}", text);
  return fmt::format("\\textit{{{}}}{}", escaped(text.substr(0, stem)), text.substr(stem));
}

std::string mathematics(std::string_view source) {
  std::string result;
  for (char before = ' '; !source.empty();) {
    std::size_t length = 1;
    const auto* symbol =
        std::ranges::find_if(kSymbols, [&](const auto& entry) { return source.starts_with(entry.first); });
    if (before == ']' && source[0] == '^') {
      // The level of a list type.
      length = source.starts_with("^(")
                   ? source.find(')') + 1
                   : std::ranges::find_if_not(source.substr(1), is_in_word) - source.begin();
      result += "^{" + mathematics(source.substr(1, length - 1)) + "}";
    } else if (source.starts_with("  ")) {
      result += "\\quad";
    } else if (is_in_word(source[0])) {
      length = std::ranges::find_if_not(source, is_in_word) - source.begin();
      result += word(source.substr(0, length));
    } else if (symbol != kSymbols.end()) {
      length = symbol->first.size();
      result += symbol->second;
    } else if (source[0] == ' ') {
      // Operators bring their own space; an application has none.
      const bool applies = (is_in_word(before) || before == ')' || before == ']') && source.size() > 1 &&
                           (is_in_word(source[1]) || source[1] == '(' || source[1] == '[');
      result += applies ? "\\applied " : " ";
    } else if (source.starts_with(". ")) {
      result += "\\circ";
    } else {
      result += std::string_view("()+-/=<>:.").find(source[0]) == std::string_view::npos
                    ? "\\mbox{" + escaped(source.substr(0, 1)) + "}"
                    : std::string(1, source[0]);
    }
    before = source[length - 1];
    source.remove_prefix(length);
  }
  return result;
}

class Latex : public Markup {
 public:
  std::string name(const std::string& text) const override { return "\\textsf{" + escaped(text) + "}"; }
  std::string formula(const std::string& source) const override { return "$" + mathematics(source) + "$"; }
  std::string strong(const std::string& prose) const override { return "\\textbf{" + prose + "}"; }
  std::string emphasised(const std::string& prose) const override { return "\\emph{" + prose + "}"; }
  std::string end_of_proof() const override { return "\\hfill$\\square$"; }
  std::string heading(int rank, const std::string& prose) const override {
    return (rank == 1 ? "\\section*{" : "\\subsection*{") + prose + "}";
  }
  std::string document(const std::string& prose) const override {
    return std::string(kPreamble) + prose + "\\end{document}\n";
  }

  std::string display(std::span<const Row> rows) const override {
    std::string text = "\\begin{calculation}\n";
    for (const Row& row : rows) {
      text += fmt::format("\\step{{{}}}{{{}}}{{{}}}\n", mathematics(row.left), mathematics(row.formula),
                          row.reason.empty() ? "" : "\\by{" + escaped(row.reason) + "}");
    }
    return text + "\\end{calculation}";
  }
};

}  // namespace

std::unique_ptr<Markup> latex_markup() { return std::make_unique<Latex>(); }

}  // namespace tiezip
