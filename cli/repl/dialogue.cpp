#include "cli/repl/dialogue.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "cli/failures.hpp"
#include "cli/repl/job.hpp"
#include "cli/spec_commands.hpp"
#include "cli/terminal.hpp"
#include "cli/usage.hpp"
#include "workspace/repl/questions.hpp"
#include "workspace/verify_report.hpp"

namespace tiezip::cli {
namespace {

using Form = repl::TypedLine::Form;

Exit reporting(const repl::Entry& entry, const Command::Action& action) {
  return telling_failure(action, [&](const Error& error) { report(entry.placed(error)); });
}

// False if they only ask for help, which is then printed.
bool parse_options(CLI::App& app, const CommandLine& command) {
  app.formatter(help_formatter());
  app.footer("");
  try {
    app.parse(command.options);
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return false;
  } catch (const CLI::ParseError& error) {
    throw Error(error.what(), fmt::format("see `{} --help`", app.get_name()));
  }
  return true;
}

// Gives the next positional argument its value, so that only the options are left to parse.
void settle_argument(CLI::App& app, const std::string& value) {
  CLI::Option* option = app.get_options([](CLI::Option* each) { return each->get_positional(); }).front();
  option->add_result(value)->run_callback();
  app.remove_option(option);
}

void require_run_at_prompt(const CLI::App& app) {
  if (std::ranges::count(app.get_option("--engine")->results(), "mpi") > 0)
    throw Error("the repl runs on no ranks", "`:save` the spec, and start `tiezip run` with mpirun");
  if (std::ranges::count(app.get_option("--input")->results(), "-") > 0)
    throw Error("standard input is the repl's own", "give the list as a file, or with --values");
}

Exit print_reports(const std::vector<FileReport>& reports, const VerifyRequest& request) {
  for (const FileReport& each : reports) {
    if (each.error) report(*each.error);
    print_verdicts(each, request);
  }
  return exit_for(reports, request);
}

}  // namespace

Exit Dialogue::load(const std::string& path) {
  return reporting({}, [&] { return obey({Verb::Load, path}, {}); });
}

Exit Dialogue::answer(const repl::Entry& entry) {
  return reporting(entry, [&] {
    const std::string& first = entry.lines[0].body();
    if (entry.lines[0].declares()) return declare(entry);
    if (entry.lines[0].form() == Form::Command) {
      if (entry.lines.size() > 1) throw Error("a command stands between `:{` and `:}`", "type it on its own");
      return obey(parse_command(first), entry);
    }
    if ((first == "help" || first == "quit" || first == "exit") && !spec().scope.contains(first))
      return obey({first == "help" ? Verb::Help : Verb::Quit}, entry);
    return obey(as_evaluation(entry.text()), entry);
  });
}

Exit Dialogue::obey(const CommandLine& command, const repl::Entry& entry) {
  switch (command.verb) {
    case Verb::Load:
    case Verb::Reload:
      command.verb == Verb::Load ? session_.load(command.subject) : session_.reload();
      tell_loaded();
      break;
    case Verb::List: print(session_.text_for(std::filesystem::current_path())); break;
    case Verb::Save: session_.save(command.subject); break;
    case Verb::Forget: session_.forget(command.subject); break;
    case Verb::Clear: session_.clear(); break;
    case Verb::Help: print(help_text()); break;
    case Verb::Quit: has_ended_ = true; break;
    default:
      catch_up(command.verb == Verb::Prove || command.verb == Verb::Derive);
      return run_job([&] { return reporting(entry, [&] { return ask(command, entry.number); }); });
  }
  return Exit::Done;
}

Exit Dialogue::ask(const CommandLine& command, std::size_t line) const {
  if (command.verb == Verb::Prove) return prove(command, line);
  const bool is_bare = command.verb == Verb::Eval && command.options.empty();
  if (command.verb == Verb::Type || (is_bare && repl::denotes_function(spec(), command.subject))) {
    print(fmt::format("{} : {}\n", command.subject, repl::type_text(spec(), command.subject)));
    return Exit::Done;
  }
  if (command.verb == Verb::Derive) repl::require_unhidden(session_, command.subject);
  const std::map<Verb, decltype(&declare_run)> declarers{{Verb::Eval, declare_eval},
                                                         {Verb::Explain, declare_explain},
                                                         {Verb::Derive, declare_derive},
                                                         {Verb::Run, declare_run}};
  CLI::App app("", name_of(command.verb));
  const Command::Action action =
      declarers.at(command.verb)(app, [&](const std::filesystem::path& /*file*/) { return session_.spec(); });
  if (command.verb == Verb::Run) app.remove_option(app.get_option("--schedule"));
  settle_argument(app, (session_.file() ? *session_.file() : spec()).source->name());
  settle_argument(app, command.subject);
  if (!parse_options(app, command)) return Exit::Done;
  if (command.verb == Verb::Run) require_run_at_prompt(app);
  return action();
}

Exit Dialogue::prove(const CommandLine& command, std::size_t line) const {
  VerifyRequest request;
  CLI::App app("", name_of(command.verb));
  add_check_options(app, request);
  if (!parse_options(app, command)) return Exit::Done;
  ProgressBar bar;
  request.progress = bar.progress();
  const std::vector<FileReport> reports = repl::prove(session_, command.subject, line, request);
  bar.clear();
  const Exit exit = print_reports(reports, request);
  if (command.subject.empty()) print(summary_of(reports) + "\n");
  return exit;
}

Exit Dialogue::declare(const repl::Entry& entry) {
  catch_up(false);
  Exit exit = Exit::Done;
  for (const repl::Declarations& batch : repl::batches_of(entry)) {
    const repl::Session::Declared declared = session_.declare(batch);
    std::ranges::for_each(declared.errors, report);
    std::ranges::for_each(declared.notes, note);
    if (!declared.errors.empty()) exit = Exit::BadInput;
    if (!declared.errors.empty() && repl::is_statement_alone(entry.text()))
      note("this is taken for a definition; to check it as an equation, put `:prove` before it");
    if (declared.accepted.empty()) continue;
    exit = worse_of(
        exit, run_job([&] { return reporting(entry, [&] { return show_accepted(declared.accepted); }); }));
  }
  return exit;
}

Exit Dialogue::show_accepted(const repl::Declarations& accepted) const {
  for (const repl::Declaration& each : accepted) {
    if (!is_with_person_ || each.form != Form::Clause) continue;
    // Some functions have a type only once they are given their function arguments.
    const auto show = [&] { return ask({Verb::Type, each.name}, each.line); };
    telling_failure(show, [&](const Error& /*error*/) { print(each.name + " is defined\n"); });
  }
  const VerifyRequest request;
  return print_reports(repl::prove(session_, accepted, request), request);
}

// No answer rests silently on a file that has changed, and no verdict at all.
void Dialogue::catch_up(bool must_succeed) {
  if (!session_.is_outdated()) return;
  try {
    session_.refresh();
    note("a file has changed, and is read again");
  } catch (const Error&) {
    if (must_succeed) throw;
    note("a file has changed and no longer loads, so its earlier text is used; `:reload` shows why");
  }
}

void Dialogue::tell_loaded() const {
  if (is_with_person_ && session_.file()) print(fmt::format("loaded {}\n", session_.file()->source->name()));
}

}  // namespace tiezip::cli
