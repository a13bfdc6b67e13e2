#include "workspace/repl/entries.hpp"

#include <algorithm>
#include <utility>

namespace tiezip::repl {

using Form = TypedLine::Form;

std::string Entry::line_text(std::size_t index) const {
  if (lines[index].form() == Form::Blank) return "";
  return std::string(std::max(lines[index].indent() - lines[0].indent(), 0), ' ') + lines[index].body();
}

std::string Entry::text() const {
  std::string text = line_text(0);
  for (std::size_t i = 1; i < lines.size(); ++i) text += '\n' + line_text(i);
  return text;
}

Error Entry::placed(const Error& error) const {
  const Location* place = error.location();
  if (!place && !lines.empty()) {
    Location whole = Source(std::string(kInputName), lines[0].body()).locate(0, lines[0].body().size());
    whole.line = number;
    return {std::move(whole), error.what(), error.remedy()};
  }
  if (!place || place->file == kInputName || !place->file.starts_with('<') || place->line > lines.size())
    return error;
  const std::string line = line_text(place->line - 1);
  const std::size_t start =
      line.find(place->line_text, lines[0].form() == Form::Command ? line.find(' ') : 0);
  if (start == line.npos) return error;
  Location within = Source(std::string(kInputName), line).locate(start, start);
  within.line = number + place->line - 1;
  within.column += place->column - 1;
  within.width = place->width;
  return {std::move(within), error.what(), error.remedy()};
}

std::optional<TypedLine> EntryReader::take(bool continues_entry) {
  if (ahead_) return std::exchange(ahead_, std::nullopt);
  std::optional<std::string> text = source_.read(continues_entry);
  if (!text) return std::nullopt;
  ++count_;
  return TypedLine(std::move(*text));
}

std::optional<Entry> EntryReader::next() {
  while (std::optional<TypedLine> first = take(false)) {
    if (first->form() == Form::Blank) continue;
    if (first->body().starts_with(":{")) {
      if (Entry block = read_block(); !block.lines.empty()) return block;
      continue;
    }
    Entry entry{count_, {std::move(*first)}};
    if (entry.lines[0].form() != Form::Command) continue_entry(entry);
    return entry;
  }
  return std::nullopt;
}

void EntryReader::continue_entry(Entry& entry) {
  const int margin = entry.lines[0].indent();
  const bool declares = entry.lines[0].declares();
  int open = 0;
  bool has_bare_bindings = false;
  while (true) {
    const TypedLine& last = entry.lines.back();
    open = last.form() == Form::Blank ? 0 : open + last.opened();
    const bool is_unfinished = open > 0 || last.breaks_off();
    const bool invites_more = last.is_selective() || last.indent() > margin ||
                              last.form() == Form::Signature || last.form() == Form::Proof;
    if (!is_unfinished && !(declares && ((invites_more && last.form() != Form::Blank) || source_.has_more())))
      return;
    std::optional<TypedLine> line = take(true);
    if (!line) return;
    const bool is_indented = line->indent() > margin;
    const bool binds = line->name() == "where" || (has_bare_bindings && line->is_binding());
    const bool belongs =
        line->form() == Form::Command
            ? declares && is_indented && line->body().starts_with(": ")
            : is_unfinished || is_indented || line->declares() || line->form() == Form::Blank;
    if (!belongs) {
      ahead_ = std::move(line);
      return;
    }
    // A spec needs the indentation that a person at a prompt would not think of.
    const bool needs_indent =
        declares && (is_unfinished || binds) && !is_indented && line->form() != Form::Blank;
    has_bare_bindings = needs_indent && (has_bare_bindings || last.opens_bindings());
    if (needs_indent) line.emplace(std::string(margin + 2, ' ') + line->body());
    entry.lines.push_back(std::move(*line));
  }
}

Entry EntryReader::read_block() {
  Entry entry;
  while (std::optional<TypedLine> line = take(true)) {
    if (line->body().starts_with(":}")) return entry;
    if (entry.lines.empty()) entry.number = count_;
    if (!entry.lines.empty() || line->form() != Form::Blank) entry.lines.push_back(std::move(*line));
  }
  throw Error("the input ends between `:{` and `:}`", "end the lines with `:}`");
}

}  // namespace tiezip::repl
