#include "cli/usage.hpp"

#include <fmt/format.h>

#include "cli/introspection.hpp"
#include "rewriter/syntax/nearest_name.hpp"

namespace tiezip::cli {
namespace {

// Shows an option's value and default, without the types and ranges of its validators.
class Formatter : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->nonpositional() && takes_value(*option) ? " " + placeholder_of(*option) : "";
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    std::string text = option->get_description();
    if (!option->get_default_str().empty()) text += fmt::format(" (default: {})", option->get_default_str());
    return option->get_required() && option->nonpositional() ? text + " (required)" : text;
  }
};

std::string nearest_of(const std::vector<std::string>& names, const std::string& word) {
  NearestName search(word);
  for (const std::string& name : names) search.consider(name);
  return search.nearest();
}

Error missing_command(const CLI::App& parent, const std::vector<std::string>& left_over) {
  std::vector<std::string> names;
  for (const CLI::App* command : shown_commands(parent)) names.push_back(command->get_name());
  const std::string all = fmt::format("`{0}` is followed by one of: {1}; see `{0} --help`", full_name(parent),
                                      fmt::join(names, ", "));
  if (left_over.empty()) return Error("no command is given", all);
  const std::string& word = left_over.front();
  const std::string nearest = word == "prove" && !parent.get_parent() ? "verify" : nearest_of(names, word);
  return Error(fmt::format("there is no command `{}`", word),
               nearest.empty() ? all : fmt::format("did you mean `{}`?", nearest));
}

}  // namespace

std::shared_ptr<CLI::FormatterBase> help_formatter() { return std::make_shared<Formatter>(); }

Error usage_error(const CLI::App& program, const std::string& cause) {
  const CLI::App* command = &program;
  while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
  std::vector<std::string> left_over = program.remaining(true);
  std::erase(left_over, "--");
  if (!shown_commands(*command).empty()) return missing_command(*command, left_over);

  std::string remedy = fmt::format("see `{} --help`", full_name(*command));
  if (!command->get_footer().empty()) remedy += ". " + command->get_footer();
  if (left_over.empty()) return Error(cause, remedy);
  const std::string& word = left_over.front();
  if (program.remaining_size() > 0 && word.starts_with('-') && command->get_option_no_throw(word))
    return Error(fmt::format("{} stands before the command", word), "put the options after it");
  if (word.size() < 2 || word[0] != '-' || std::isdigit(static_cast<unsigned char>(word[1])))
    return Error(fmt::format("`{}` is one argument too many", word),
                 "put quotes round an argument with spaces; " + remedy);
  std::vector<std::string> options;
  for (const CLI::Option* option : shown_options(*command, false)) options.push_back(option->get_name());
  const std::string nearest = nearest_of(options, word.substr(0, word.find('=')));
  return Error(fmt::format("`{}` has no option {}", full_name(*command), word),
               nearest.empty() ? remedy : fmt::format("did you mean {}?", nearest));
}

}  // namespace tiezip::cli
