#include "workspace/editing/spec_outline.hpp"

#include <algorithm>
#include <sstream>

#include "rewriter/syntax/block_ast.hpp"
#include "workspace/editing/stored_text.hpp"
#include "workspace/spec_files.hpp"
#include "workspace/specs.hpp"

namespace tiezip {
namespace {

std::size_t last_line_of(const Span& span) { return span.source->line_of(span.end - 1); }

OutlineEntry entry_of(const ast::Claim& claim) {
  const bool is_theorem = claim.form == ast::Claim::Form::Theorem;
  Span statement = claim.span;
  if (claim.proof) statement.end = claim.proof->span.begin;
  std::string_view text = statement.text();
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  return {is_theorem ? OutlineEntry::Form::Theorem : OutlineEntry::Form::Example,
          claim.name,
          is_theorem ? claim.name : std::string(claim.proposition.span.text()),
          std::string(text),
          claim.span.line(),
          last_line_of(claim.span),
          claim.span.begin};
}

std::string first_sentence(const std::string& text) {
  std::istringstream lines(text);
  std::string comment;
  for (std::string line; std::getline(lines, line) && line.starts_with("-- ");)
    comment += line.substr(3) + ' ';
  return comment.substr(0, std::min(comment.find(". "), comment.size()));
}

}  // namespace

std::vector<OutlineEntry> outline_entries(const Spec& spec) {
  std::vector<OutlineEntry> entries;
  for (const ast::Definition& definition : spec.file.definitions) {
    entries.push_back({OutlineEntry::Form::Definition, definition.name, definition.name, "",
                       definition.span.line(), last_line_of(definition.clauses.back().span),
                       definition.span.begin});
  }
  for (const ast::Claim& claim : spec.file.claims) entries.push_back(entry_of(claim));
  std::ranges::sort(entries, {}, &OutlineEntry::offset);
  return entries;
}

std::optional<Verdict> weakest_verdict(std::span<const ClaimResult> results) {
  for (const Verdict verdict :
       {Verdict::Refuted, Verdict::Vacuous, Verdict::Unknown, Verdict::Checked, Verdict::Proved}) {
    if (std::ranges::any_of(results,
                            [&](const ClaimResult& each) { return each.finding.verdict == verdict; }))
      return verdict;
  }
  return std::nullopt;
}

std::vector<LibraryExample> library_examples() {
  std::vector<LibraryExample> examples;
  try {
    for (const std::filesystem::path& path : spec_files_at(library_folder()))
      examples.push_back({path, first_sentence(editable_text(read_text_file(path)))});
  } catch (const Error&) {
    return {};
  }
  return examples;
}

}  // namespace tiezip
