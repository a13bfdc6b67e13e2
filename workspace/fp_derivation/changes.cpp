#include "workspace/fp_derivation/changes.hpp"

#include "rewriter/rules/rule.hpp"

namespace tiezip::fp {
namespace {

std::size_t operand_of(const PrintedTerm& text, std::size_t part, std::size_t operand) {
  for (std::size_t i = part + 1; i < text.parts.size(); ++i) {
    if (text.parts[i].parent == part && text.parts[i].operand == operand) return i;
  }
  return part;
}

void mark(const FunctionTerms& terms, const PrintedTerm& text, std::size_t part, Term before, Term after,
          std::vector<TextRange>& changed) {
  const std::vector<Term> old = terms.stages(before);
  const std::vector<Term> now = terms.stages(after);
  const std::size_t first = std::ranges::mismatch(old, now).in2 - now.begin();
  const std::size_t kept =
      std::mismatch(old.rbegin(), old.rend() - first, now.rbegin(), now.rend() - first).second - now.rbegin();
  if (first + kept == now.size()) return;
  const auto stage = [&](std::size_t index) {
    std::size_t rest = part;
    for (std::size_t i = 0; i < index; ++i) rest = operand_of(text, rest, 1);
    return index + 1 < now.size() ? operand_of(text, rest, 0) : rest;
  };
  if (old.size() != now.size() || first + kept + 1 != now.size() || !same_head(old[first], now[first])) {
    changed.push_back(
        {text.parts[stage(first)].range.begin, text.parts[stage(now.size() - kept - 1)].range.end});
    return;
  }
  for (std::size_t i = 0; i < FunctionTerms::parts(now[first]).size(); ++i) {
    if (old[first][i] != now[first][i])
      mark(terms, text, operand_of(text, stage(first), i), old[first][i], now[first][i], changed);
  }
}

}  // namespace

derivation::MarkedText marked(const FunctionTerms& terms, Term before, Term after, std::size_t limit) {
  const PrintedTerm text = terms.printed(after, limit);
  derivation::MarkedText result{text.text};
  if (text.text.size() <= limit) mark(terms, text, 0, before, after, result.changed);
  return result;
}

}  // namespace tiezip::fp
