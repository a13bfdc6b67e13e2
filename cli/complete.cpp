#include <cstdlib>
#include <iostream>

#include "cli/command.hpp"
#include "cli/introspection.hpp"
#include "cli/terminal.hpp"
#include "workspace/specs.hpp"

// What the scripts in packaging/completion/ call. It reads the words after `tiezip`, one a line, and prints
// what the last may become, each with a tab and its description if it has one. `:files` leaves it to the
// shell.
namespace tiezip::cli {
namespace {

// Where some words leave off.
struct Place {
  const CLI::App* command;
  std::vector<std::string> arguments;
  const CLI::Option* awaiting = nullptr;  // its value comes next
};

const CLI::Option* option_named(const CLI::App& command, const std::string& word) {
  const CLI::Option* option = command.get_option_no_throw(word);
  return option && takes_value(*option) ? option : nullptr;
}

Place place_after(const CLI::App& root, const std::vector<std::string>& words) {
  Place place{&root};
  for (const std::string& word : words) {
    if (std::exchange(place.awaiting, nullptr)) continue;
    const std::vector<const CLI::App*> commands = shown_commands(*place.command);
    const auto named = std::ranges::find(commands, word, &CLI::App::get_name);
    if (named != commands.end())
      place.command = *named;
    else if (word.starts_with('-') && word != "-")
      place.awaiting = option_named(*place.command, word);
    else
      place.arguments.push_back(word);
  }
  return place;
}

// None while the spec cannot be read.
std::vector<std::string> functions_in(std::string file) {
  if (file.size() > 1 && (file.front() == '\'' || file.front() == '"'))
    file = file.substr(1, file.size() - 2);
  std::erase(file, '\\');
  if (const char* home = std::getenv("HOME"); home && file.starts_with("~/")) file.replace(0, 1, home);
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) return {};
  try {
    const std::shared_ptr<const Spec> spec = open_spec(file);
    std::vector<std::string> names;
    // Bash would insert a prime as an open quote.
    for (const auto& [name, meanings] : spec->scope) {
      if (name.find('\'') == std::string::npos) names.push_back(name);
    }
    return names;
  } catch (const Error&) {
    return {};
  }
}

class Completer {
 public:
  Completer(Place place, std::string typed) : place_(std::move(place)), typed_(std::move(typed)) {}

  void offer_all() const {
    const CLI::App& command = *place_.command;
    if (place_.awaiting) return offer_values(*place_.awaiting);
    if (typed_.starts_with('-')) return offer_options();
    for (const CLI::App* inner : shown_commands(command)) offer(inner->get_name(), inner->get_description());
    const std::vector<const CLI::Option*> arguments = shown_options(command, true);
    if (place_.arguments.size() < arguments.size()) return offer_values(*arguments[place_.arguments.size()]);
    if (!arguments.empty() && is_repeated(*arguments.back())) offer_values(*arguments.back());
  }

 private:
  void offer(const std::string& word, const std::string& description = "") const {
    if (word.starts_with(typed_)) print(word + (description.empty() ? "" : "\t" + description) + '\n');
  }

  void offer_options() const {
    if (const std::size_t equals = typed_.find('='); equals != std::string::npos) {
      if (const CLI::Option* option = option_named(*place_.command, typed_.substr(0, equals)))
        offer_values(*option, typed_.substr(0, equals + 1));
      return;
    }
    for (const CLI::Option* option : shown_options(*place_.command, false)) {
      for (const std::string& spelling : spellings_of(*option)) offer(spelling, option->get_description());
    }
  }

  void offer_values(const CLI::Option& option, const std::string& before = "") const {
    const bool is_function = option.get_name() == "FN" && !place_.arguments.empty();
    const std::vector<std::string> values =
        is_function ? functions_in(place_.arguments[0]) : choices_of(option);
    for (const std::string& value : values) offer(before + value);
    const std::string kind = kind_of_value(option);
    if (values.empty() && !is_function && !kind.ends_with("INT") && kind != "FLOAT") print(":files\n");
  }

  Place place_;
  std::string typed_;
};

Exit complete(const CLI::App& root) {
  std::vector<std::string> words;
  for (std::string word; std::getline(std::cin, word);) words.push_back(word);
  if (words.empty()) words.emplace_back();
  const std::string typed = words.back();
  words.pop_back();
  Completer(place_after(root, words), typed).offer_all();
  return Exit::Done;
}

Command::Action declare(CLI::App& app) {
  app.group("");
  return [root = app.get_parent()] { return complete(*root); };
}

const Command kComplete(90, "complete", "Complete the words on standard input, for a shell", declare);

}  // namespace
}  // namespace tiezip::cli
