#include <algorithm>
#include <csignal>
#include <map>

#include <CLI/CLI.hpp>

#include "cli/failures.hpp"
#include "cli/terminal.hpp"
#include "cli/usage.hpp"
#include "rewriter/base/deep_stack.hpp"
#include "workspace/specs.hpp"

namespace tiezip::cli {
namespace {

// In CLI11's reversed order. An EXPR may start with a minus sign, and a space before it keeps it from being
// an option.
std::vector<std::string> arguments_for(const CLI::App& app, int argc, char** argv) {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto takes_expression = [&](const CLI::App* command) {
    return command->get_name() == arguments[0] &&
           (command->get_option_no_throw("EXPR") || command->get_option_no_throw("TARGET") ||
            command->get_option_no_throw("OBJECT"));
  };
  if (!arguments.empty() && !app.get_subcommands(takes_expression).empty()) {
    for (std::string& argument : arguments) {
      if (argument.starts_with('-') && !argument.starts_with("--") && argument != "-h")
        argument.insert(0, " ");
    }
  }
  if (!arguments.empty() && arguments[0] == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  std::ranges::reverse(arguments);
  return arguments;
}

Exit dispatch(int argc, char** argv) {
  CLI::App app("A theorem-checked workbench for powerlists.", "tiezip");
  app.set_version_flag("--version", "tiezip " TIEZIP_VERSION);
  app.require_subcommand(0, 1);
  app.formatter(help_formatter());
  std::ranges::sort(Command::all(), {}, &Command::rank);
  std::map<const CLI::App*, Command::Action> actions;
  for (const Command* command : Command::all()) {
    CLI::App* subcommand = app.add_subcommand(command->name, command->summary);
    actions[subcommand] = command->declare(*subcommand);
  }
  // Set last, since a subcommand starts with its parent's.
  app.footer(
      "A spec is a .pwl file. `tiezip help COMMAND` has options and an example.\nThe shipped specs are in " +
      library_folder().string());
  try {
    app.parse(arguments_for(app, argc, argv));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::Done;
  } catch (const CLI::ParseError& error) {
    throw usage_error(app, error.what());
  }
  if (app.get_subcommands().empty()) throw usage_error(app, "no command is given");
  Exit exit = Exit::Done;
  on_deep_stack([&] { exit = actions.at(app.get_subcommands().front())(); });
  return exit;
}

Exit run(int argc, char** argv) {
  const auto fail = [&](const Error& error) {
    report(error);
    if (std::find(argv + 1, argv + argc, std::string_view("--json")) != argv + argc) report_as_json(error);
  };
  return telling_failure([&] { return dispatch(argc, argv); }, fail);
}

}  // namespace
}  // namespace tiezip::cli

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only from reporting itself
  // A file that passes its size limit is then an ordinary write error.
  std::signal(SIGXFSZ, SIG_IGN);
  return static_cast<int>(tiezip::cli::run(argc, argv));
}
