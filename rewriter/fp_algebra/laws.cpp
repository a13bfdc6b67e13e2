#include "rewriter/fp_algebra/laws.hpp"

#include <cctype>

namespace tiezip::fp {
namespace {

constexpr auto kLaws = std::to_array<Law>({
    // Identity, constants and ⊥
    {"id-after", "id:f = f"},
    {"id-before", "f:id = f"},
    {"bottom-after", "'⊥':f = '⊥'"},
    {"bottom-before", "f:'⊥' = '⊥'"},
    {"constant", "k:f = k", "total f"},
    {"constant-first", "[k:f, gi, …] = [k, gi, …]", "total f beside [gi, …]"},
    {"constant-last", "[gi, …, k:f] = [gi, …, k]", "total f beside [gi, …]"},
    {"constant-then", "(p -> k:f; g) = (p -> k; g)", "total f beside p"},
    {"constant-else", "(p -> g; k:f) = (p -> g; k)", "total f beside p"},
    // Construction
    {"select", "s:[fi, …] = fs", "total [fi, …] beside fs"},
    {"swap", "[2, 1]:[f, g] = [g, f]"},
    {"parallel", "[fi:i, …]:[gi, …] = [fi:gi, …]"},
    {"construction", "[fi, …]:g = [fi:g, …]", {}, Role::Expand},
    {"tl", "tl:[f, gi, …] = [gi, …]", "total f beside [gi, …]"},
    {"tlr", "tlr:[gi, …, f] = [gi, …]", "total f beside [gi, …]"},
    {"rotl", "rotl:[f, gi, …] = [gi, …, f]"},
    {"rotr", "rotr:[gi, …, f] = [f, gi, …]"},
    {"apndl", "apndl:[f, [gi, …]] = [f, gi, …]"},
    {"apndr", "apndr:[[gi, …], f] = [gi, …, f]"},
    {"apndl-empty", "apndl:[f, '<>'] = [f]"},
    {"apndr-empty", "apndr:['<>', f] = [f]"},
    {"distl", "distl:[f, [gi, …]] = [[f, gi], …]"},
    {"distr", "distr:[[gi, …], f] = [[gi, f], …]"},
    {"trans", "trans:[[fi, …], [gi, …]] = [[fi, gi], …]"},
    {"length", "length:[fi, …] = 'n'", "total [fi, …]"},
    {"null", "null:[fi, …] = '*f*'", "total [fi, …]"},
    // Primitives that undo each other
    {"first-apndl", "1:apndl:[f, g] = f", "total g beside f and sequence g"},
    {"tl-apndl", "tl:apndl:[f, g] = g", "total f beside g and sequence g"},
    {"apndl-parts", "apndl:[1, tl] = id", "nonempty id"},
    {"rotl-rotr", "rotl:rotr = id", "sequence id"},
    {"rotr-rotl", "rotr:rotl = id", "sequence id"},
    {"not-not", "not:not = id", "truth id"},
    // Condition
    {"true", "('*t*' -> f; g) = f"},
    {"false", "('*f*' -> f; g) = g"},
    {"not", "(not:p -> f; g) = (p -> g; f)"},
    {"known-true", "(p -> (p -> f; g); h) = (p -> f; h)"},
    {"known-false", "(p -> f; (p -> g; h)) = (p -> f; h)"},
    {"same-branches", "(p -> f; f) = f", "total p beside f and truth p"},
    {"condition-after", "(p -> f; g):h = (p:h -> f:h; g:h)", {}, Role::Expand},
    {"condition-before", "h:(p -> f; g) = (p -> h:f; h:g)", {}, Role::Expand},
    {"condition-test", "((p -> q; r) -> f; g) = (p -> (q -> f; g); (r -> f; g))", {}, Role::Expand},
    {"condition-first", "[(p -> f; g), hi, …] = (p -> [f, hi, …]; [g, hi, …])", {}, Role::Expand},
    {"condition-last", "[hi, …, (p -> f; g)] = (p -> [hi, …, f]; [hi, …, g])", {}, Role::Expand},
    // Apply to all
    {"aa-fusion", "(aa f):(aa g) = (aa f:g)"},
    {"aa-id", "(aa id) = id", "sequence id"},
    {"aa-construction", "(aa f):[gi, …] = [f:gi, …]"},
    {"aa-select", "s:(aa f) = f:s", "total f after id"},
    {"aa-length", "length:(aa f) = length", "total f after id"},
    {"aa-tl", "tl:(aa f) = (aa f):tl", "total f after id"},
    {"aa-tlr", "tlr:(aa f) = (aa f):tlr", "total f after id"},
    {"aa-rotl", "rotl:(aa f) = (aa f):rotl"},
    {"aa-rotr", "rotr:(aa f) = (aa f):rotr"},
    {"aa-trans", "trans:(aa (aa f)) = (aa (aa f)):trans"},
    {"aa-pairs", "trans:[(aa f), (aa g)] = (aa [f, g])"},
    {"aa-distl", "distl:[f, (aa g):h] = (aa [1, g:2]):distl:[f, h]"},
    {"aa-distr", "distr:[(aa g):h, f] = (aa [g:1, 2]):distr:[h, f]"},
    {"distl-items", "(aa 2):distl:[f, g] = (aa id):g", "total f beside g"},
    {"distr-items", "(aa 1):distr:[g, f] = (aa id):g", "total f beside g"},
    {"aa-apndl", "(aa f):apndl:[g, h] = apndl:[f:g, (aa f):h]", {}, Role::Expand},
    {"aa-apndr", "(aa f):apndr:[h, g] = apndr:[(aa f):h, f:g]", {}, Role::Expand},
    // Insert
    {"in-one", "(in f):[g] = g"},
    {"in-construction", "(in f):[g, hi, …] = f:[g, (in f):[hi, …]]"},
    {"in-apndl", "(in f):apndl:[g, h] = f:[g, (in f):h]", "nonempty h"},
    // While
    {"while-false", "(while '*f*'; f) = id"},
    {"while-again", "(while p; f):(while p; g) = (while p; g)"},
    {"while", "(while p; f) = (p -> (while p; f):f; id)", {}, Role::Other},
    // Arithmetic and logic
    {"add-commutes", "+:[f, g] = +:[g, f]", {}, Role::Other},
    {"multiply-commutes", "*:[f, g] = *:[g, f]", {}, Role::Other},
    {"eq-commutes", "eq:[f, g] = eq:[g, f]", {}, Role::Other},
    {"and-commutes", "and:[f, g] = and:[g, f]", {}, Role::Other},
    {"or-commutes", "or:[f, g] = or:[g, f]", {}, Role::Other},
    {"less-greater", "less:[f, g] = greater:[g, f]", {}, Role::Other},
    {"add-associates", "+:[+:[f, g], h] = +:[f, +:[g, h]]", {}, Role::Other},
    {"multiply-associates", "*:[*:[f, g], h] = *:[f, *:[g, h]]", {}, Role::Other},
});

// The text with a number for the letter, where that is a word or the index of a variable.
std::string numbered(std::string_view text, char letter, std::size_t number) {
  const auto is_letter = [&](std::size_t i) {
    return i < text.size() && std::isalpha(static_cast<unsigned char>(text[i]));
  };
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_index = is_letter(i - 1) && !is_letter(i - 2) && text[i - 1] >= 'f' && text[i - 1] <= 'h';
    const bool fits = text[i] == letter && !is_letter(i + 1) && (is_index || !is_letter(i - 1));
    result += fits ? std::to_string(number) : std::string(1, text[i]);
  }
  return result;
}

// Of the part of a construction that ends at `end`.
std::size_t start_of_part(std::string_view text, std::size_t end) {
  for (int depth = 0; depth > 0 || (text[end - 1] != '[' && text[end - 1] != ' '); --end)
    depth += text[end - 1] == ']' ? 1 : text[end - 1] == '[' ? -1 : 0;
  return end;
}

}  // namespace

std::string Law::statement() const {
  return std::string(equation) + (condition.empty() ? "" : "  if " + std::string(condition));
}

std::span<const Law> laws() { return kLaws; }

std::string spelt_out(std::string_view text, std::size_t n, std::size_t s) {
  constexpr std::string_view kMany = ", …";
  std::string result = numbered(numbered(text, 's', s), 'n', n);
  for (std::size_t end = result.find(kMany); end != std::string::npos; end = result.find(kMany)) {
    const std::size_t begin = start_of_part(result, end);
    std::string parts;
    for (std::size_t i = 1; i <= n; ++i)
      parts += (i > 1 ? ", " : "") + numbered(std::string_view(result).substr(begin, end - begin), 'i', i);
    result.replace(begin, end + kMany.size() - begin, parts);
  }
  return result;
}

}  // namespace tiezip::fp
