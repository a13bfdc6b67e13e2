#include "workspace/derivation/spec_text.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "prover/blocks/text_edit.hpp"
#include "rewriter/syntax/block_ast.hpp"
#include "rewriter/syntax/lexer.hpp"

namespace tiezip::derivation {
namespace {

std::string line_ending_of(const std::string& text) {
  const std::size_t first = end_of_line(text, 0);
  if (first == text.size()) return "\n";
  return text.substr(first, text.compare(first, 2, "\r\n") == 0 ? 2 : 1);
}

std::string with_endings_of(const std::string& text, const std::string& lines) {
  return boost::replace_all_copy(lines, "\n", line_ending_of(text));
}

std::string margin_of(const Spec& spec) {
  const std::vector<Token> tokens = tokenise(*spec.source);
  return tokens.empty() ? "" : indent_at(spec.source->text(), tokens[0].span.begin);
}

// With no block, the end of the theorem's last line.
TextRange place_of_block(const ast::Claim& theorem) {
  const std::string& text = theorem.span.source->text();
  const std::size_t end = end_of_line(text, theorem.span.end);
  if (!theorem.proof) return {end, end};
  return {text.find_last_of("\r\n", theorem.proof->span.begin) + 1, end};
}

}  // namespace

const ast::Claim* theorem_in(const Spec& spec, const std::string& name) {
  const auto found = std::ranges::find(spec.file.claims, name, &ast::Claim::name);
  return found == spec.file.claims.end() || found->form != ast::Claim::Form::Theorem ? nullptr : &*found;
}

std::string block_under(const ast::Claim& theorem) {
  const auto [begin, end] = place_of_block(theorem);
  std::string block = theorem.span.source->text().substr(begin, end - begin);
  boost::replace_all(block, "\r\n", "\n");
  std::ranges::replace(block, '\r', '\n');
  return block;
}

std::string new_block(const Spec& spec, const std::string& moves) {
  return indented("proof\n" + indented(moves, "  "), margin_of(spec));
}

std::string with_block(const ast::Claim& theorem, const std::string& block) {
  const std::string& text = theorem.span.source->text();
  if (block == block_under(theorem)) return text;
  return TextEdit{place_of_block(theorem), with_endings_of(text, (theorem.proof ? "" : "\n") + block)}
      .applied_to(text);
}

std::string with_theorem(const Spec& spec, const NewTheorem& theorem, const std::string& block) {
  const std::string& text = spec.source->text();
  const std::string gap = text.empty() ? "" : text.ends_with('\n') || text.ends_with('\r') ? "\n" : "\n\n";
  const std::string statement =
      theorem.definitions + (theorem.definitions.empty() ? "" : "\n") + heading_of(spec, theorem);
  return text + with_endings_of(text, gap + indented(statement, margin_of(spec)) + "\n" + block + "\n");
}

std::string heading_of(const Spec& spec, const NewTheorem& theorem) {
  return fmt::format("theorem {}{} : {} = {}", name_of(spec, theorem), theorem.variables, theorem.left,
                     theorem.right);
}

std::string name_of(const Spec& spec, const NewTheorem& theorem) {
  std::string name = theorem.name;
  for (int number = 2; theorem_in(spec, name); ++number) name = theorem.name + std::to_string(number);
  return name;
}

std::string one_line(std::string typed) {
  std::ranges::replace_if(
      typed, [](char character) { return character == '\n' || character == '\r' || character == '\t'; }, ' ');
  typed.erase(typed.find_last_not_of(' ') + 1);
  return typed.erase(0, typed.find_first_not_of(' '));
}

}  // namespace tiezip::derivation
