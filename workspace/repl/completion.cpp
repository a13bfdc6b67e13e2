#include "workspace/repl/completion.hpp"

#include <algorithm>

#include "rewriter/base/error.hpp"
#include "rewriter/modules/builtins.hpp"
#include "rewriter/syntax/lexer.hpp"
#include "rewriter/typing/inference.hpp"
#include "workspace/specs.hpp"

namespace tiezip::repl {
namespace fs = std::filesystem;
namespace {

std::string last_name_in(std::string_view text) {
  try {
    const Source source("", std::string(text.substr(text.find_last_of(" \t") + 1)));
    const std::vector<Token> tokens = tokenise(source);
    return !tokens.empty() && tokens.back().form == Token::Form::Name ? std::string(tokens.back().span.text())
                                                                      : "";
  } catch (const Error&) {
    return "";
  }
}

}  // namespace

std::string Completions::addition() const {
  if (words.empty()) return "";
  const std::string& first = *words.begin();
  std::size_t end = std::ranges::mismatch(first, *words.rbegin()).in1 - first.begin();
  // Two letters may share their first bytes.
  while (end > stem.size() && (first[end] & 0xC0) == 0x80) --end;
  return first.substr(stem.size(), end - stem.size());
}

Completions complete_name(const Spec& spec, std::string_view text) {
  Completions found{last_name_in(text)};
  for (const Spec* home : {&spec, spec.prelude.get()}) {
    for (const auto& [name, meanings] : home->scope) {
      if (!definitions_named(spec, name).empty()) found.offer(name);
    }
  }
  for (const Spec* home : spec.closure()) {
    for (const ast::Claim& claim : home->file.claims) {
      if (claim.form == ast::Claim::Form::Theorem) found.offer(claim.name);
    }
  }
  for (const auto& [name, builtin] : named_builtins()) found.offer(name);
  for (const char* word : {"associative", "commutative", "example", "forall", "idempotent", "identity",
                           "import", "partial", "proof", "theorem", "where"})
    found.offer(word);
  return found;
}

Completions complete_path(std::string_view path, bool is_spec) {
  const std::size_t cut = path.rfind('/') + 1;
  Completions found{std::string(path.substr(cut))};
  std::vector<fs::path> folders{cut == 0 ? "." : path.substr(0, cut)};
  if (is_spec && cut == 0) folders.push_back(library_folder());
  for (const fs::path& folder : folders) {
    std::error_code problem;
    for (fs::directory_iterator each(folder, problem); each != fs::directory_iterator();
         each.increment(problem)) {
      const std::string name = each->path().filename().string();
      if (name.starts_with('.') && found.stem.empty()) continue;
      if (each->is_directory(problem)) {
        found.offer(name + '/');
      } else if (!is_spec || name.ends_with(".pwl")) {
        found.offer(name);
      }
    }
  }
  return found;
}

}  // namespace tiezip::repl
