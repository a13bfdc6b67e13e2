#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/introspection.hpp"
#include "rewriter/base/files.hpp"

namespace tiezip::cli {
namespace {

constexpr std::string_view kPage = R"roff(.TH TIEZIP 1 "" "tiezip {version}" "User Commands"
.nh
.ad l
.SH NAME
tiezip \- a theorem-checked workbench for powerlists
.SH SYNOPSIS
{synopsis}.SH DESCRIPTION
A spec is a \fB.pwl\fR file of functions on powerlists, with examples and theorems about them.
\fBtiezip\fR proves the theorems for every size or gives a counterexample, splits a function into checked factors,
and runs it on an n-cube or as generated vector code.
.PP
Results go to standard output, and diagnostics to standard error. An output file appears whole or not at all.
.SH OPTIONS
{options}.SH COMMANDS
{commands}.SH EXIT STATUS
.TP
.B 0
Done; every claim holds.
.TP
.B 1
A claim is false.
.TP
.B 2
Bad input or usage, or a limit passed.
.TP
.B 3
Nothing is false, but something is not proved.
.SH ENVIRONMENT
.TP
.B TIEZIP_CACHE
The folder for verdicts and compiled kernels; by default \fItiezip\fR in \fI$XDG_CACHE_HOME\fR or \fI\(ti/.cache\fR.
.TP
.B CXX
The compiler of the native engine.
.TP
.B NO_COLOR
Turns colour off.
.SH FILES
These are under the prefix that holds \fIbin/tiezip\fR, such as \fI/usr\fR.
.TP
.I share/tiezip/library
The shipped specs, which any spec can import by name. The examples call this folder \fIlibrary\fR.
.TP
.I share/doc/tiezip
The manual, which starts at \fIREADME.md\fR.
)roff";

// Text that roff neither obeys nor typesets.
std::string roff(std::string_view text) {
  static const std::map<char, std::string> kEscapes{{'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"},
                                                    {'`', "\\(ga"}, {'^', "\\(ha"}, {'~', "\\(ti"},
                                                    {'"', "\\(dq"}, {'\n', " "}};
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) escaped += kEscapes.contains(c) ? kEscapes.at(c) : std::string(1, c);
  return escaped;
}

std::string bold(std::string_view text) { return "\\fB" + roff(text) + "\\fR"; }
std::string italic(std::string_view text) { return "\\fI" + roff(text) + "\\fR"; }

std::string value_of(const CLI::Option& option) {
  return takes_value(option) ? ' ' + italic(placeholder_of(option)) : "";
}

std::string usage_of(const CLI::App& command) {
  std::string usage = bold(full_name(command));
  for (const CLI::Option* argument : shown_options(command, true)) {
    const std::string word = italic(argument->get_name()) + (is_repeated(*argument) ? "..." : "");
    usage += argument->get_required() ? ' ' + word : " [" + word + ']';
  }
  bool has_more = false;
  for (const CLI::Option* option : shown_options(command, false)) {
    if (option->get_required()) usage += ' ' + bold(option->get_name()) + value_of(*option);
    has_more = has_more || (!option->get_required() && option != command.get_help_ptr());
  }
  return usage + (has_more ? " [" + italic("OPTIONS") + ']' : "");
}

std::string entry(const std::string& term, const CLI::Option& option) {
  const std::string& usual = option.get_default_str();
  return fmt::format(".TP\n{}\n{}{}\n", term, roff(option.get_description()),
                     usual.empty() || !takes_value(option) ? "" : " (default: " + roff(usual) + ')');
}

std::string options_of(const CLI::App& command) {
  std::string text;
  for (const CLI::Option* argument : shown_options(command, true))
    text += entry(italic(argument->get_name()), *argument);
  for (const CLI::Option* option : shown_options(command, false)) {
    // Every command has it, so it is listed once.
    if (option == command.get_help_ptr() && command.get_parent()) continue;
    text += entry(bold(fmt::to_string(fmt::join(spellings_of(*option), ", "))) + value_of(*option), *option);
  }
  return text;
}

struct Sections {
  void add(const CLI::App& command) {
    const std::vector<const CLI::App*> inner = shown_commands(command);
    for (const CLI::App* next : inner) add(*next);
    if (!inner.empty()) return;
    synopsis += fmt::format(".in +4n\n.ti -4n\n{}\n.in\n", usage_of(command));
    commands += fmt::format(".SS {}\n{}.\n{}", roff(full_name(command)), roff(command.get_description()),
                            options_of(command));
    if (!command.get_footer().empty()) commands += ".PP\n" + roff(command.get_footer()) + '\n';
  }

  std::string synopsis;
  std::string commands;
};

std::string man_page(const CLI::App& root) {
  Sections sections;
  sections.add(root);
  return fmt::format(kPage, fmt::arg("version", TIEZIP_VERSION), fmt::arg("synopsis", sections.synopsis),
                     fmt::arg("options", options_of(root)), fmt::arg("commands", sections.commands));
}

Command::Action declare(CLI::App& app) {
  app.group("");
  const auto file = std::make_shared<std::string>();
  app.add_option("FILE", *file, "The file to write")->required();
  return [file, root = app.get_parent()] {
    write_file(*file, man_page(*root));
    return Exit::Done;
  };
}

const Command kManPage(91, "man-page", "Write the man page, for the build", declare);

}  // namespace
}  // namespace tiezip::cli
