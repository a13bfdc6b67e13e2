#include "rewriter/syntax/habits.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "rewriter/syntax/nearest_name.hpp"

namespace tiezip {
namespace {

using Tokens = std::span<const Token>;

// Words with spaces between them, and what goes with any of them.
using Row = std::pair<std::string_view, std::string_view>;

constexpr std::string_view kComment = "a comment starts with `--`";
constexpr std::string_view kNoLambda = "there are no lambdas: define a function, and apply it partly";
constexpr std::string_view kNoMap =
    "a scalar function applies to lists as it stands: write `f p`, or `p + q`";
constexpr std::string_view kConditional = "write `if c then a else b`, or one clause for each pattern";

constexpr auto kOpeners = std::to_array<Row>({
    {"// /", kComment},
    {"def fn fun function let", "a definition takes no keyword: write `f x y = expression`"},
    {"from include open", "write `import \"file.pwl\"`"},
    {"module", "a file needs no heading: remove this line"},
    {"lemma prove claim", "write `theorem name p q : left = right`"},
    {"assert test", "write `example left = right`"},
    {"qed Qed end", "a proof ends with its indentation: remove this line"},
});

// Two tokens in this order, wherever they stand.
struct Phrase {
  std::string_view first;
  std::string_view second;
  bool is_adjacent;
  std::string_view remedy;
};

constexpr auto kPhrases = std::to_array<Phrase>({
    {"for", "in", false, kNoMap},
    {"let", "in", false, "write `body where name = value`"},
    {"case", "of", false, kConditional},
    {"lambda", ":", false, kNoLambda},
    {"<", ">", true, "zip is written `><`, and unequal `!=`"},
    {".", ".", true, "there are no ranges: `iota p` is [0, 1, ...], as long as `p`"},
});

constexpr auto kNames = std::to_array<Row>({
    {"map fmap zipWith", kNoMap},
    {"length size", "write `len p`"},
    {"max maximum", "`ge x y` is the larger of two; `import \"scans.pwl\"` has `fold ge p` for a list"},
    {"min minimum", "`le x y` is the smaller of two; `import \"scans.pwl\"` has `fold le p` for a list"},
    {"mod rem", "write `x % y`"},
    {"div quot", "write `x // y`"},
    {"pow", "write `x ^ y`"},
    {"and or", "write `&&` and `||`"},
    {"True False", "write `true` and `false`"},
    {"head", "write `first p`"},
    {"tie zip", "tie is written `p | q`, and zip `p >< q`"},
    {"range arange", "`iota p` is [0, 1, ...], as long as `p`"},
    {"reverse reversed", "`import \"permutations.pwl\"` has `rev`"},
    {"foldl foldr foldl1 foldr1", "`import \"scans.pwl\"` has `fold op p`"},
    {"scanl scanl1 cumsum", "`import \"scans.pwl\"` has `scan op p`"},
    {"pi", "write 3.141592653589793, or use `roots p` and `twiddles p` for roots of unity"},
    {"return", "a clause's value is its expression: remove `return`"},
});

constexpr auto kTypes = std::to_array<Row>({
    {"float32", "f32"},
    {"double Double float64", "f64"},
    {"float Float real", "f32` or `f64"},
    {"complex64", "c64"},
    {"complex128", "c128"},
    {"Int Integer integer", "int"},
    {"Rational rational", "rat"},
    {"Bool boolean", "bool"},
});

std::string_view look_up(std::span<const Row> rows, std::string_view word) {
  const std::string spaced = fmt::format(" {} ", word);
  const auto found = std::ranges::find_if(
      rows, [&](const Row& row) { return fmt::format(" {} ", row.first).find(spaced) != std::string::npos; });
  return found == rows.end() ? "" : found->second;
}

bool has(Tokens tokens, std::string_view text) { return std::ranges::count(tokens, text, &Token::text) > 0; }

Tokens before(Tokens tokens, std::string_view text) {
  return {tokens.begin(), std::ranges::find(tokens, text, &Token::text)};
}

bool has(Tokens tokens, const Phrase& phrase) {
  if (!phrase.is_adjacent) return has(tokens.subspan(before(tokens, phrase.first).size()), phrase.second);
  const auto is_phrase = [&](const Token& first, const Token& second) {
    return first.is(phrase.first) && second.is(phrase.second);
  };
  return std::ranges::adjacent_find(tokens, is_phrase) != tokens.end();
}

// For a definition or a signature, by what stands before its `=`.
std::string remedy_for_head(Tokens head) {
  if (head.size() > 1 && head[1].is(":"))
    return has(head, "=>") ? "a signature has no constraints: they follow from the clauses" : "";
  if (std::ranges::any_of(head, [](const Token& token) { return token.is("|") && token.starts_line; }))
    return fmt::format("there are no guards: {}", kConditional);
  NearestName keyword(head.empty() ? std::string_view() : head[0].text);
  for (const char* name : {"theorem", "example", "import", "partial"}) keyword.consider(name);
  if (!keyword.nearest().empty() && keyword.nearest() != head[0].text)
    return fmt::format("did you mean `{}`?", keyword.nearest());
  if (has(before(head, ")"), ":") && has(before(head, ":"), "("))
    return "a list is taken apart by (p | q) or (p >< q), and a type stands in a signature: `f : [a] -> [a]`";
  return "";
}

}  // namespace

std::string remedy_for_habit(Tokens declaration) {
  if (const std::string_view remedy = look_up(kOpeners, declaration[0].text); !remedy.empty())
    return std::string(remedy);
  for (const Phrase& phrase : kPhrases) {
    if (has(declaration, phrase)) return std::string(phrase.remedy);
  }
  if (has(declaration, "else") && !has(declaration, "then")) return std::string(kConditional);
  if (declaration[0].is_word("theorem"))
    return has(declaration, ":") ? "" : "write `theorem name p q : left = right`";
  return declaration[0].is_word("example") ? "" : remedy_for_head(before(declaration, "="));
}

std::string_view remedy_for_foreign_name(std::string_view name) { return look_up(kNames, name); }

std::string type_for_foreign_name(std::string_view name) {
  for (const int bits : {8, 16, 32, 64}) {
    if (name == fmt::format("int{}", bits)) return fmt::format("i{}", bits);
    if (name == fmt::format("uint{}", bits)) return fmt::format("u{}", bits);
  }
  return std::string(look_up(kTypes, name));
}

}  // namespace tiezip
