#include "cli/repl/command_line.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

#include "rewriter/base/error.hpp"

namespace tiezip::cli {
namespace {

struct Spelling {
  Verb verb;
  std::string_view name;
  std::string_view subject;  // in brackets if it may be left out
  std::string_view summary;

  bool takes_options() const { return verb >= Verb::Prove && verb <= Verb::Run && verb != Verb::Reload; }
};

// A name may be cut short, and then means the first that starts so.
constexpr auto kSpellings = std::to_array<Spelling>({
    {Verb::Type, ":type", "EXPR", "show its type, or the statement of a theorem"},
    {Verb::Prove, ":prove", "[CLAIM]", "check a claim by its name, or an equation, or all claims"},
    {Verb::Derive, ":derive", "TARGET", "print a calculation, or the proof of a claim"},
    {Verb::Explain, ":explain", "FN", "show a function's class, factors, rounds and work"},
    {Verb::Eval, ":eval", "EXPR", "print its value, as EXPR alone does"},
    {Verb::Reload, ":reload", "", "read the loaded file and all imports again"},
    {Verb::Run, ":run", "FN", "run a function on data, as in :run rev --values '1 2'"},
    {Verb::Load, ":load", "FILE", "load a spec in place of the loaded one"},
    {Verb::List, ":list", "", "show the declarations that were typed"},
    {Verb::Save, ":save", "FILE", "write them to a new spec"},
    {Verb::Forget, ":forget", "NAME", "drop one of them"},
    {Verb::Clear, ":clear", "", "drop them all"},
    {Verb::Help, ":help", "", "show this"},
    {Verb::Quit, ":quit", "", "leave, as Ctrl+D does"},
});

const Spelling* spelling_of(std::string_view word) {
  const auto* found = std::ranges::find_if(kSpellings, [&](const Spelling& each) {
    return word.size() > 1 && each.name.starts_with(word == ":?" ? ":help" : word);
  });
  return found == kSpellings.end() ? nullptr : found;
}

// With plain spaces between its words, and the home folder for ~. What stands in quotes stays.
std::string plain(std::string_view line) {
  const char* home = std::getenv("HOME");
  std::string text;
  for (char quote = 0; !line.empty();) {
    const bool is_wide = line.starts_with("\u00A0");
    const bool starts_word = text.ends_with(' ');
    if (quote == 0 && (is_wide || line[0] == '\t')) {
      text += ' ';
      line.remove_prefix(is_wide ? 2 : 1);
      continue;
    }
    if (line[0] == quote) {
      quote = 0;
    } else if (quote == 0 && starts_word && (line[0] == '"' || line[0] == '\'')) {
      quote = line[0];
    }
    text += quote == 0 && starts_word && home && line.starts_with("~/") ? home : line.substr(0, 1);
    line.remove_prefix(1);
  }
  return text;
}

// Two hyphens before a letter start an option, and before anything else a comment.
std::size_t start_of_options(std::string_view text, Verb verb) {
  std::size_t start = text.find(" --");
  if (start != text.npos &&
      (start + 3 == text.size() || std::isalpha(static_cast<unsigned char>(text[start + 3])) == 0))
    start = text.npos;
  return std::min({start, verb == Verb::Run ? text.find(" -o ") : text.npos, text.size()});
}

std::string unquoted(std::string text) {
  boost::trim(text);
  const bool is_quoted = text.size() > 1 && (text[0] == '\'' || text[0] == '"') && text.back() == text[0];
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

CommandLine parse_command(const std::string& line) {
  const std::string text = plain(line);
  const std::string word = text.substr(0, text.find(' '));
  const Spelling* spelling = spelling_of(word);
  if (!spelling) throw Error(fmt::format("there is no command `{:.40}`", word), "`:help` lists them");
  const std::string rest = text.substr(word.size());
  const std::size_t cut = spelling->takes_options() ? start_of_options(rest, spelling->verb) : rest.size();
  CommandLine command{spelling->verb, unquoted(rest.substr(0, cut)), rest.substr(cut)};
  if (command.subject.starts_with("-- ")) command.subject.clear();
  const bool is_missing = command.subject.empty() && !spelling->subject.empty() &&
                          spelling->subject[0] != '[' && command.options != " --help";
  const bool is_extra = !command.subject.empty() && spelling->subject.empty() && command.verb != Verb::Help;
  if (is_missing || is_extra) {
    throw Error(
        fmt::format("`{}` {}", spelling->name,
                    is_extra ? "takes nothing after it" : fmt::format("needs its {}", spelling->subject)),
        "see `:help`");
  }
  return command;
}

CommandLine as_evaluation(const std::string& text) {
  const std::size_t start = text.find("--");
  if (start == text.npos || text.compare(start, 6, "--type") != 0) return {Verb::Eval, text};
  return {Verb::Eval, text.substr(0, start), plain(text.substr(start))};
}

std::string name_of(Verb verb) {
  return std::string(std::ranges::find(kSpellings, verb, &Spelling::verb)->name);
}

std::string help_text() {
  std::string text =
      "Type an expression for its value, or a definition, an import, an example or a theorem as in a spec.\n"
      "A line that breaks off goes on in the next, and an empty line ends the clauses of a function.\n"
      "Lines between :{ and :} are taken together.\n\n";
  for (const Spelling& each : kSpellings)
    text += fmt::format("  {:<17}{}\n", fmt::format("{} {}", each.name, each.subject), each.summary);
  return text +
         "\nOptions go last, and `:run --help` lists those of :run. Tab completes, and Ctrl+C interrupts.\n";
}

repl::Completions complete_line(const Spec& spec, std::string_view line) {
  const std::size_t space = line.find(' ');
  if (line.starts_with(':') && space == line.npos) {
    repl::Completions found{std::string(line)};
    for (const Spelling& each : kSpellings)
      found.offer(fmt::format("{}{}", each.name, each.subject.empty() ? "" : " "));
    return found;
  }
  const Spelling* spelling = spelling_of(line.substr(0, space));
  if (spelling && spelling->subject == "FILE")
    return repl::complete_path(line.substr(std::min(line.find_first_not_of(" \"'", space), line.size())),
                               true);
  if (line.starts_with("import \"")) return repl::complete_path(line.substr(line.find('"') + 1), true);
  if (spelling && start_of_options(line, spelling->verb) < line.size())
    return repl::complete_path(line.substr(line.find_last_of(" \"'") + 1), false);
  return repl::complete_name(spec, line);
}

}  // namespace tiezip::cli
