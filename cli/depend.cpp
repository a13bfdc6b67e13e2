#include "workspace/depend.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/number_options.hpp"
#include "cli/terminal.hpp"

namespace tiezip::cli {
namespace {

using Json = nlohmann::ordered_json;
using loops::Collision;
using loops::LoopVerdict;
using loops::NamedIntegers;

struct Options {
  std::string file;
  double timeout = 10;
  bool json = false;
};

Json json_of(const Integer& value) {
  return value.to_int64() ? Json(*value.to_int64()) : Json(value.to_string());
}

Json json_of(const NamedIntegers& values) {
  Json object = Json::object();
  for (const auto& [name, value] : values) object[name] = json_of(value);
  return object;
}

Json json_of(const Collision& collision) {
  Json index = Json::array();
  for (const Integer& subscript : collision.subscripts) index.push_back(json_of(subscript));
  Json references = Json::array();
  for (const Collision::Visit& visit : collision.visits)
    references.push_back({{"line", visit.line}, {"text", visit.reference}, {"writes", visit.writes}});
  return {{"first", json_of(collision.visits[0].iteration)},
          {"second", json_of(collision.visits[1].iteration)},
          {"symbols", json_of(collision.symbols)},
          {"array", collision.array},
          {"index", index},
          {"references", references}};
}

Json json_of(const LoopReport& report) {
  const auto& [is_parallel, decided_by, collision] = report.verdict;
  return {{"line", report.line},
          {"variable", report.variable},
          {"parallel", is_parallel ? Json(*is_parallel) : Json()},
          {"decided_by", is_parallel ? Json(name_of(decided_by)) : Json()},
          {"witness", collision ? json_of(*collision) : Json()}};
}

std::string text_of(const NamedIntegers& values) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : values) parts.push_back(fmt::format("{} = {}", name, value.to_string()));
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string text_of(const Collision& collision) {
  std::string place = collision.array;
  for (const Integer& subscript : collision.subscripts) place += fmt::format("[{}]", subscript.to_string());
  std::string text =
      collision.symbols.empty() ? "" : fmt::format("    with {}:\n", text_of(collision.symbols));
  for (const Collision::Visit& visit : collision.visits) {
    text += fmt::format("    at {}, {} on line {} {} {}\n", text_of(visit.iteration), visit.reference,
                        visit.line, visit.writes ? "writes" : "reads", place);
  }
  return text;
}

std::string text_of(const LoopVerdict& verdict) {
  if (!verdict.is_parallel) return paint(stdout, Colour::Yellow, "undecided") + "\n";
  if (verdict.collision)
    return paint(stdout, Colour::Red, "not parallel") + "\n" + text_of(*verdict.collision);
  return fmt::format("{} ({})\n", paint(stdout, Colour::Green, "parallel"), name_of(verdict.decided_by));
}

Exit depend(const Options& options) {
  const std::vector<LoopReport> reports = find_dependences(options.file, options.timeout);
  if (options.json) {
    Json all = Json::array();
    for (const LoopReport& report : reports) all.push_back(json_of(report));
    print_json({{"loops", all}});
  } else {
    for (const LoopReport& report : reports)
      print(fmt::format("{}:{}: for {}: {}", options.file, report.line, report.variable,
                        text_of(report.verdict)));
    if (reports.empty()) note("the file has no loops");
  }
  const auto is_decided = [](const LoopReport& report) { return report.verdict.is_parallel.has_value(); };
  return std::ranges::all_of(reports, is_decided) ? Exit::Done : Exit::NotProved;
}

Command::Action declare(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  app.add_option("FILE", options->file, "A .loop file")->required();
  add_timeout_option(app, options->timeout, "Seconds for each loop");
  app.add_flag("--json", options->json, "Print one JSON value");
  app.footer("Example: tiezip depend rows.loop");
  return [options] { return depend(*options); };
}

const Command kDepend(20, "depend", "Say which loops of a nest may run in parallel", declare);

}  // namespace
}  // namespace tiezip::cli
