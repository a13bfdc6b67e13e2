#include <CLI/CLI.hpp>
#include <unistd.h>

#include "cli/failures.hpp"
#include "cli/repl/dialogue.hpp"
#include "cli/repl/job.hpp"
#include "cli/repl/line_editor.hpp"
#include "cli/repl/piped_lines.hpp"
#include "cli/terminal.hpp"
#include "rewriter/base/budget.hpp"

namespace tiezip::cli {
namespace {

Exit converse(const std::string& file) {
  Dialogue dialogue(true);
  LineEditor editor([&](std::string_view line) { return complete_line(dialogue.spec(), line); });
  repl::EntryReader reader(editor);
  survive_interrupts();
  print("Type :help for help, and Ctrl+D to leave.\n");
  if (!file.empty()) dialogue.load(file);
  while (!dialogue.has_ended()) {
    try {
      const std::optional<repl::Entry> entry = reader.next();
      if (!entry) break;
      dialogue.answer(*entry);
    } catch (const Stopped&) {
      continue;
    } catch (const Error& error) {
      report(error);
    }
  }
  return Exit::Done;
}

Exit follow_script(const std::string& file) {
  Dialogue dialogue(false);
  if (!file.empty() && dialogue.load(file) != Exit::Done) return Exit::BadInput;
  PipedLines lines;
  repl::EntryReader reader(lines);
  Exit exit = Exit::Done;
  while (!dialogue.has_ended()) {
    const std::optional<repl::Entry> entry = reader.next();
    if (!entry) break;
    exit = worse_of(exit, dialogue.answer(*entry));
  }
  return exit;
}

Command::Action declare(CLI::App& app) {
  const auto file = std::make_shared<std::string>();
  app.add_option("FILE", *file, "A spec to load");
  app.footer("Example: tiezip repl library/paper.pwl");
  return [file] { return ::isatty(STDIN_FILENO) != 0 ? converse(*file) : follow_script(*file); };
}

const Command kRepl(8, "repl", "Evaluate, define, prove and run at a prompt", declare);

}  // namespace
}  // namespace tiezip::cli
