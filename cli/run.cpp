#include "workspace/run.hpp"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "cli/number_options.hpp"
#include "cli/spec_commands.hpp"
#include "cli/terminal.hpp"
#include "cli/tune_option.hpp"
#include "cli/type_option.hpp"
#include "exec/data/memory.hpp"
#include "exec/data/output.hpp"
#include "workspace/run_ranks.hpp"
#include "workspace/spec_files.hpp"
#include "workspace/specs.hpp"

namespace tiezip::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kMostThreads = 1024;
constexpr int kMostRepeats = 10000000;

struct Options {
  OpenSpec open;
  std::string file;
  std::string schedule;
  RunRequest request;
  std::vector<std::string> inputs;
  std::vector<std::string> values;
  RandomData random{.level = -1};
  std::string engine = "auto";
  bool is_json = false;
};

std::map<std::string, Engine> engines_by_name() {
  std::map<std::string, Engine> engines;
  for (const Engine engine : {Engine::Auto, Engine::Cube, Engine::Native, Engine::Evaluator, Engine::Mpi})
    engines.emplace(name_of(engine), engine);
  return engines;
}

RunRequest request_from(const Options& options) {
  RunRequest request = options.request;
  GivenData given;
  for (const std::string& path : options.inputs) given.emplace_back(DataFile{path});
  for (const std::string& text : options.values) given.emplace_back(DataText{text});
  request.data = given;
  if (options.random.level >= 0) request.data = options.random;
  request.engine = engines_by_name().at(options.engine);
  if (request.output == "-") request.output.clear();
  if (request.trace == "-")
    throw Error("the trace cannot share standard output with the result", "give --trace a file");
  const std::string& source = options.schedule.empty() ? options.file : options.schedule;
  require_no_source("--output", request.output, source);
  require_no_source("--trace", request.trace, source);
  return request;
}

Json values_json(const Table& table) {
  // A string's node and its text, and the text again when it is printed.
  constexpr double kAtomBytes = 150;
  Json values = Json::array();
  for (const Series& part : table.parts)
    require_memory(kAtomBytes * static_cast<double>(table.lists * part.length * part.columns.size()),
                   "printing the values as JSON");
  for (std::size_t list = 0; list < table.lists; ++list) {
    for (const Series& part : table.parts) {
      for (std::size_t i = 0; i < part.length; ++i)
        values.push_back(to_source(part.get(list * part.length + i), part.element));
    }
  }
  return values;
}

Json summary_json(const RunResult& result) {
  const std::optional<Traffic>& traffic = result.traffic;
  Json summary{{"engine", name_of(result.engine)},
               {"type", result.element.to_string()},
               {"n", result.level},
               {"rounds", traffic ? Json(traffic->rounds) : Json()},
               {"bound", traffic && traffic->bound ? Json(*traffic->bound) : Json()},
               {"messages", traffic ? Json(traffic->messages) : Json()},
               {"threads", result.threads},
               {"seconds", result.seconds},
               {"compile_seconds", result.compile_seconds}};
  if (result.engine == Engine::Mpi) summary["ranks"] = result.ranks;
  if (result.evaluates_lists) summary["list_engine"] = name_of(Engine::Evaluator);
  if (result.values.is_matrix) summary["lists"] = result.values.lists;
  return summary;
}

// Nothing on any rank of mpirun but the first.
std::optional<RunResult> perform(const Options& options, const RunRequest& request) {
  const bool is_mpi = request.engine == Engine::Mpi;
  if (!options.schedule.empty())
    return is_mpi ? run_on_ranks(ScheduleFile{options.schedule}, request)
                  : run_schedule({options.schedule}, request);
  if (options.file.empty() || request.function.empty()) {
    throw Error(options.file.empty() ? "FILE is required" : "FN is required",
                options.inputs.size() > 1
                    ? "put FILE and FN before --input, which takes all names after it"
                    : "write `tiezip run FILE FN --input DATA`, or see `tiezip run --help`");
  }
  return is_mpi ? run_on_ranks(options.file, request) : run_function(*options.open(options.file), request);
}

Exit run(const Options& options) {
  ProgressBar bar;
  RunRequest request = request_from(options);
  request.progress = bar.progress();
  request.note = [&](std::string_view text) {
    bar.clear();
    note(text);
  };
  const std::optional<RunResult> ended = perform(options, request);
  bar.clear();
  if (!ended) return Exit::Done;
  const RunResult& result = *ended;
  if (options.is_json) {
    Json summary = summary_json(result);
    if (request.output.empty()) summary["values"] = values_json(result.values);
    print_json(summary);
  } else if (request.output.empty()) {
    write_text(result.values, result.separator, print);
  }
  return Exit::Done;
}

Command::Action declare(CLI::App& app) { return declare_run(app, open_spec); }

const Command kRun(5, "run", "Run a function on data", declare);

}  // namespace

Command::Action declare_run(CLI::App& app, const OpenSpec& open) {
  const auto options = std::make_shared<Options>(Options{open});
  RunRequest& request = options->request;
  auto* file = app.add_option("FILE", options->file, "The spec");
  app.add_option("FN", request.function, "A function, such as sms or 'lf (+) 0'");
  app.add_option("--schedule", options->schedule, "Replay an exported schedule, in place of FILE and FN")
      ->type_name("FILE.json")
      ->excludes(file);
  auto* input =
      app.add_option("-i,--input", options->inputs, "Text, .npy or - for standard input; one for each list")
          ->type_name("DATA");
  // Taking one argument at a time also keeps CLI11 from splitting a list in brackets at its commas.
  auto* values =
      app.add_option("--values", options->values, "A list in quotes, such as '4 1 3 7'; one for each list")
          ->allow_extra_args(false)
          ->excludes(input);
  auto* random = app.add_option("--random", options->random.level, "Make 2^N random elements")
                     ->option_text("N")
                     ->check(CLI::Range(0, std::numeric_limits<int>::max()))
                     ->excludes(input, values);
  app.add_option("--seed", options->random.seed, "The seed for --random; 0 by default")
      ->needs(random)
      ->check(refuse_wrapping);
  add_type_option(app, request.element);
  app.add_option("-o,--output", request.output, "Write the values to a .npy or text file")->type_name("DATA");
  app.add_option("--engine", options->engine, "auto takes whichever finishes first")
      ->check(CLI::IsMember(engines_by_name()));
  app.add_option("--threads", request.threads, "By default one for each processor")
      ->check(CLI::Range(1, kMostThreads));
  add_tune_option(app, request.tune_seconds);
  app.add_option("--trace", request.trace, "Write each message on the cube to a CSV file")->type_name("FILE");
  app.add_option("--repeat", request.repeat, "Run this often, and report the median time")
      ->check(CLI::Range(1, kMostRepeats));
  app.add_flag("--json", options->is_json, "Print the engine, rounds, messages and time as JSON");
  app.footer("Example: tiezip run library/scans.pwl psum --values '4 1 3 7'");
  return [options] { return run(*options); };
}

}  // namespace tiezip::cli
