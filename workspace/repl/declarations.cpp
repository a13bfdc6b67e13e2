#include "workspace/repl/declarations.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>

namespace tiezip::repl {
namespace {

using Form = TypedLine::Form;

Declarations declarations_of(const Entry& entry) {
  Declarations all;
  const TypedLine* first_clause = nullptr;
  const TypedLine* last_head = nullptr;
  std::size_t last_index = 0;
  for (std::size_t i = 0; i < entry.lines.size(); ++i) {
    const TypedLine& line = entry.lines[i];
    if (line.form() == Form::Blank) continue;
    const bool is_head = line.indent() <= entry.lines[0].indent();
    const bool is_same_function =
        is_head && last_head && line.form() == Form::Clause && line.name() == last_head->name();
    const bool follows_signature = is_same_function && last_head->form() == Form::Signature;
    // A clause that could never be reached starts the function anew.
    const bool adds_clause = is_same_function && last_head->is_selective() && first_clause &&
                             line.patterns() != first_clause->patterns();
    if (!is_head || follows_signature || adds_clause) {
      all.back().text.append(i - last_index, '\n');
      if (follows_signature) all.back().form = Form::Clause;
    } else {
      all.push_back({line.form(), line.name(), entry.number + i});
      if (line.form() == Form::Example) all.back().name = std::to_string(entry.number + i);
      if (line.form() == Form::Proof) all.back().name.clear();
    }
    all.back().text += entry.line_text(i);
    last_index = i;
    if (is_head) last_head = &line;
    if (is_head && !adds_clause) first_clause = &line;
  }
  return all;
}

}  // namespace

bool Declaration::replaces(const Declaration& earlier) const {
  return form == earlier.form && !name.empty() && name == earlier.name;
}

std::vector<Declarations> batches_of(const Entry& entry) {
  std::vector<Declarations> batches(1);
  for (Declaration& each : declarations_of(entry)) {
    if (std::ranges::any_of(batches.back(),
                            [&](const Declaration& earlier) { return each.replaces(earlier); }))
      batches.emplace_back();
    batches.back().push_back(std::move(each));
  }
  return batches;
}

std::string spec_text(const Declarations& declarations) {
  std::string text;
  std::size_t line = 1;
  for (const Declaration& each : declarations) {
    text.append(each.line - line, '\n');
    text += each.text;
    line = each.line + std::ranges::count(each.text, '\n');
  }
  return text + '\n';
}

std::string import_text(const std::string& path) {
  return "import \"" + boost::replace_all_copy(path, "\"", "\"\"") + "\"";
}

}  // namespace tiezip::repl
