#pragma once

#include <CLI/CLI.hpp>

// What the help, the man page and completion read from the definitions of the commands.
namespace tiezip::cli {

inline std::vector<const CLI::App*> shown_commands(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

inline std::vector<const CLI::Option*> shown_options(const CLI::App& app, bool positional) {
  return app.get_options([=](const CLI::Option* option) {
    return !option->get_group().empty() && option->nonpositional() != positional;
  });
}

inline std::vector<std::string> spellings_of(const CLI::Option& option) {
  std::vector<std::string> spellings;
  for (const std::string& name : option.get_snames()) spellings.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) spellings.push_back("--" + name);
  return spellings;
}

inline bool takes_value(const CLI::Option& option) { return option.get_items_expected_max() > 0; }

inline bool is_repeated(const CLI::Option& option) { return option.get_expected_max() > 1; }

// CLI11 tells them only in the name of the type: TEXT:{a,b}.
inline std::vector<std::string> choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::size_t start = type.find('{');
  if (start == std::string::npos) return {};
  return CLI::detail::split(type.substr(start + 1, type.find('}') - start - 1), ',');
}

// TEXT, INT, FLOAT, or the name that the command gave.
inline std::string kind_of_value(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  return type.substr(0, type.find(':'));
}

// What stands for the value in a synopsis.
inline std::string placeholder_of(const CLI::Option& option) {
  if (!option.get_option_text().empty()) return option.get_option_text();
  if (const auto choices = choices_of(option); !choices.empty()) return CLI::detail::join(choices, "|");
  const std::string kind = kind_of_value(option);
  return kind.ends_with("INT") ? "N" : kind;
}

inline std::string full_name(const CLI::App& command) {
  return command.get_parent() ? full_name(*command.get_parent()) + " " + command.get_name()
                              : command.get_name();
}

}  // namespace tiezip::cli
