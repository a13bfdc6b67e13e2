#pragma once

#include <string>

#include "workspace/repl/completion.hpp"

// The commands of the repl, as they are spelt.
namespace tiezip::cli {

enum class Verb {
  Type,
  Prove,
  Derive,
  Explain,
  Eval,
  Reload,
  Run,
  Load,
  List,
  Save,
  Forget,
  Clear,
  Help,
  Quit
};

struct CommandLine {
  Verb verb = Verb::Eval;
  std::string subject;  // without quotes round it
  std::string options;
};

// Of a line that starts with a colon. Throws Error for an unknown command, or one that lacks its subject.
CommandLine parse_command(const std::string& line);
// An expression, perhaps with `--type T` after it.
CommandLine as_evaluation(const std::string& text);

// With its colon.
std::string name_of(Verb verb);
std::string help_text();

repl::Completions complete_line(const Spec& spec, std::string_view line);

}  // namespace tiezip::cli
