#include "workspace/fp.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "rewriter/base/stopwatch.hpp"
#include "rewriter/fp/limits.hpp"
#include "rewriter/fp/print.hpp"

namespace tiezip::cli {
namespace {

const std::map<std::string, tree::Policy> kPolicies = {
    {"auto", tree::Policy::Auto}, {"leaves", tree::Policy::Leaves}, {"all", tree::Policy::All}};

struct FpOptions {
  std::string file;
  std::string function;
  std::string object;
  std::string policy = "auto";
  tree::Options machine{.threads = 0};
  bool json = false;
  bool time = false;
};

// main() puts a space before an argument that starts with a minus sign.
std::string as_typed(const std::string& argument) {
  return argument.substr(argument.starts_with(" -") ? 1 : 0);
}

nlohmann::ordered_json json_of(const tree::Run& run) {
  nlohmann::ordered_json result = {{"value", fp::to_source(run.value)},
                                   {"busiest_tasks", run.busiest_tasks},
                                   {"steps", run.steps},
                                   {"messages", run.messages},
                                   {"loads", run.loads}};
  if (!run.bottom) return result;
  result["bottom"] = {{"reason", run.bottom->what()}};
  if (const Location* place = run.bottom->location())
    result["bottom"].update({{"file", place->file}, {"line", place->line}, {"column", place->column}});
  return result;
}

Exit apply_function(FpOptions options) {
  options.machine.policy = kPolicies.at(options.policy);
  fp::Program program = open_fp(options.file);
  const fp::Object object = read_fp_object(as_typed(options.object));
  const Stopwatch stopwatch;
  const tree::Run run = run_fp(std::move(program), as_typed(options.function), object, options.machine);
  const double seconds = stopwatch.seconds();
  options.json ? print_json(json_of(run)) : print(fp::to_source(run.value) + "\n");
  if (options.time) note(fmt::format("the run took {:.6f} s", seconds));
  if (!run.bottom) return Exit::Done;
  report(*run.bottom);
  return Exit::ClaimFalse;
}

Command::Action declare(CLI::App& app) {
  const auto options = std::make_shared<FpOptions>();
  app.add_option("FILE", options->file, "The definitions, a .fp file")->required();
  app.add_option("FN", options->function, "A function, such as mm or '(in +):tl'")->required();
  app.add_option("OBJECT", options->object,
                 "An object, such as '<1, <2, 3>>', or @FILE, or - for standard input")
      ->required();
  app.add_option("--tree", options->machine.processors, "The processors: 1, 3, 7, 15, ...")
      ->check(CLI::Range(std::size_t{1}, limits::kTreeProcessors))
      ->capture_default_str();
  app.add_option("--policy", options->policy, "How work is spread")
      ->check(CLI::IsMember(kPolicies))
      ->capture_default_str();
  app.add_option("--threads", options->machine.threads, "By default as many as this computer runs at once")
      ->check(CLI::Range(1, 1024));
  app.add_flag("--json", options->json, "Print the value and the machine's counts as JSON");
  app.add_flag("--time", options->time, "Say on standard error how long the run took");
  app.footer("Example: tiezip fp library/coral.fp ip '<<1, 2>, <3, 4>>'");
  return [options] { return apply_function(*options); };
}

const Command kFp(19, "fp", "Apply a function of FP on a tree machine", declare);

}  // namespace
}  // namespace tiezip::cli
