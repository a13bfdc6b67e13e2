#include "workspace/verify.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/number_options.hpp"
#include "cli/spec_commands.hpp"
#include "cli/terminal.hpp"
#include "rewriter/base/files.hpp"
#include "rewriter/base/limits.hpp"
#include "workspace/spec_files.hpp"
#include "workspace/verify_report.hpp"

namespace tiezip::cli {
namespace {

constexpr unsigned kMostThreads = 1024;

struct Options {
  VerifyRequest request;
  std::vector<std::string> paths;
  std::string junit;
  bool json = false;
};

std::string text_of(const std::string& file, const ClaimResult& result, const VerifyRequest& request) {
  const Finding& finding = result.finding;
  Colour colour = is_accepted(finding, request) ? Colour::Green : Colour::Yellow;
  if (finding.verdict == Verdict::Refuted) colour = Colour::Red;
  std::string text =
      fmt::format("{} {}:{}: {}", paint(stdout, colour, fmt::format("{:7}", name_of(finding.verdict))), file,
                  result.line, result.kind == "example" ? result.kind : title_of(result));
  if (!finding.type.empty()) text += " at " + finding.type;
  if (finding.verdict == Verdict::Checked) text += fmt::format(", up to level {}", *finding.checked_to);
  for (const std::string& line : details_of(finding)) text += "\n          " + line;
  return text + "\n";
}

Exit run_verify(const Options& options) {
  VerifyRequest request = options.request;
  request.paths.assign(options.paths.begin(), options.paths.end());
  // A report that cannot be written is better known before the work.
  std::optional<OutputFile> junit;
  for (const auto& path : request.paths) require_no_source("--junit", options.junit, path);
  if (!options.junit.empty()) junit.emplace(options.junit);

  ProgressBar bar;
  request.progress = bar.progress();
  const std::vector<FileReport> reports = verify(request);
  bar.clear();

  if (junit) {
    junit->write(to_junit(reports, request));
    junit->commit();
  }
  for (const FileReport& each : reports) {
    if (each.error) report(*each.error);
    if (!options.json) print_verdicts(each, request);
  }
  if (options.json) {
    print_json(to_json(reports));
  } else {
    print(summary_of(reports) + "\n");
  }
  return exit_for(reports, request);
}

Command::Action declare(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  VerifyRequest& request = options->request;
  app.add_option("PATH", options->paths, "Specs, and folders of them")->required();
  add_check_options(app, request);
  app.add_option("-j,--jobs", request.threads, "Threads; one for each processor by default")
      ->check(CLI::Range(1U, kMostThreads));
  app.add_option("--only", request.only, "Check only the claims of this name; may be repeated")
      ->allow_extra_args(false);
  app.add_flag_callback(
      "--no-cache", [&request] { request.uses_cache = false; }, "Neither read nor write the cache");
  app.add_flag("--json", options->json, "Print the results as JSON");
  app.add_option("--junit", options->junit, "Also write a JUnit report to this file");
  app.footer("Example: tiezip verify library/permutations.pwl --only rev_rev");
  return [options] { return run_verify(*options); };
}

const Command kVerify(1, "verify", "Prove or refute the theorems, examples and factors of specs", declare);

}  // namespace

void add_check_options(CLI::App& app, VerifyRequest& request) {
  app.add_option("--max-n", request.max_level, "Where no proof is found, check lists of up to 2^N elements")
      ->check(CLI::Range(0, limits::kLevel))
      ->capture_default_str();
  add_timeout_option(app, request.timeout, "The seconds that each claim may take");
  app.add_option_function<std::string>(
         "--accept",
         [&request](const std::string& verdict) { request.accepts_checked = verdict == "checked"; },
         "Let `checked` count as success when it reaches --max-n")
      ->check(CLI::IsMember({"checked", "proved"}));
}

void print_verdicts(const FileReport& report, const VerifyRequest& request) {
  for (const ClaimResult& result : report.results) print(text_of(report.file, result, request));
}

Exit exit_for(std::span<const FileReport> reports, const VerifyRequest& request) {
  Exit exit = Exit::Done;
  for (const FileReport& each : reports) {
    if (each.error) return Exit::BadInput;
    for (const ClaimResult& result : each.results) {
      if (result.finding.verdict == Verdict::Refuted) exit = Exit::ClaimFalse;
      if (exit == Exit::Done && !is_accepted(result.finding, request)) exit = Exit::NotProved;
    }
  }
  return exit;
}

}  // namespace tiezip::cli
