#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/failures.hpp"
#include "cli/number_options.hpp"
#include "cli/terminal.hpp"
#include "cli/tune_option.hpp"
#include "cli/type_option.hpp"
#include "rewriter/base/limits.hpp"
#include "workspace/depfile.hpp"
#include "workspace/export_proof.hpp"
#include "workspace/export_schedule.hpp"
#include "workspace/spec_files.hpp"
#include "workspace/specs.hpp"

namespace tiezip::cli {
namespace {

const std::map<std::string, ProofFormat>& formats() {
  static const std::map<std::string, ProofFormat> all{{"json", ProofFormat::Json},
                                                      {"smt2", ProofFormat::Smt2},
                                                      {"coq", ProofFormat::Coq},
                                                      {"latex", ProofFormat::Latex},
                                                      {"markdown", ProofFormat::Markdown}};
  return all;
}

// `run` takes it for standard output, so nobody means a file of that name.
std::string refuse_dash(const std::string& path) {
  return path == "-" ? "an export needs a file's name" : "";
}

struct Options {
  std::string file;
  std::string claim;
  std::string format;
  std::string output;
  double timeout = ProofExportRequest().timeout;
};

Exit write_proof(const Options& options) {
  const ProofExport result = export_proof(
      {options.file, options.claim, formats().at(options.format), options.output, options.timeout});
  for (const std::string& premise : result.premises) note(premise_text(premise));
  Exit exit = Exit::Done;
  for (const auto& [name, finding] : result.unproved) {
    report(Error(unproved_text(name, finding)));
    exit = worse_of(exit, finding.verdict == Verdict::Refuted ? Exit::ClaimFalse : Exit::NotProved);
  }
  return exit;
}

Command::Action declare_proof(CLI::App& proof) {
  const auto options = std::make_shared<Options>();
  proof.add_option("FILE", options->file, "The spec")->required();
  proof.add_option("CLAIM", options->claim, "A theorem, or a function with factors for its generated claims")
      ->required();
  proof.add_option("--format", options->format, "json is what `tiezip check` replays")
      ->required()
      ->check(CLI::IsMember(formats()));
  proof.add_option("-o,--output", options->output, "The file to write")->required()->check(refuse_dash);
  add_timeout_option(proof, options->timeout, "The seconds that each proof may take");
  proof.footer("Example: tiezip export proof library/permutations.pwl rev_rev --format json -o rev.json");
  return [options] { return write_proof(*options); };
}

const std::map<std::string, ScheduleFormat>& schedule_formats() {
  using enum ScheduleFormat;
  static const std::map<std::string, ScheduleFormat> all{
      {"json", Json}, {"cpp", Cpp}, {"mpi", Mpi}, {"goal", Goal}, {"svg", Svg}, {"perfetto", Perfetto}};
  return all;
}

struct ScheduleOptions {
  std::string file;
  std::string format;
  std::string output;
  std::string depfile;
  ScheduleExportRequest request;
};

Exit write_schedule(const ScheduleOptions& options) {
  ScheduleExportRequest request = options.request;
  request.format = schedule_formats().at(options.format);
  request.output = options.output;
  require_no_source("-o", request.output, options.file);
  require_no_source("--depfile", options.depfile, options.file);
  ProgressBar bar;
  request.progress = bar.progress();
  const std::shared_ptr<const Spec> spec = open_spec(options.file);
  std::optional<Depfile> depfile;
  if (!options.depfile.empty()) depfile.emplace(options.depfile, request.output, *spec);
  const ScheduleExport result = export_schedule(*spec, request);
  if (depfile) depfile->commit();
  bar.clear();
  if (!result.name.empty() && result.name != request.name && result.name != request.function)
    note(fmt::format("the C functions start with {}_; --name gives another name", result.name));
  return Exit::Done;
}

Command::Action declare_schedule(CLI::App& app) {
  const auto options = std::make_shared<ScheduleOptions>();
  ScheduleExportRequest& request = options->request;
  app.add_option("FILE", options->file, "The spec")->required();
  app.add_option("FN", request.function, "A function, such as fft or 'lf (+) 0'")->required();
  app.add_option("-n", request.level, "For lists of 2^N elements")
      ->required()
      ->check(CLI::Range(0, limits::kLevel));
  add_type_option(app, request.element);
  app.add_option("--format", options->format,
                 "cpp is a kernel with a C header; json is what `tiezip run --schedule` replays")
      ->required()
      ->check(CLI::IsMember(schedule_formats()));
  app.add_option("--name", request.name, "For cpp: what the C functions start with; by default from FN");
  app.add_option("--ranks", request.ranks, "For mpi: the most ranks that get work")
      ->check(CLI::Range(1, kMostExportedRanks))
      ->capture_default_str();
  add_tune_option(app, request.tune_seconds);
  app.add_option("-o,--output", options->output, "The file to write; cpp puts a .h beside it")
      ->required()
      ->check(refuse_dash);
  app.add_option("--depfile", options->depfile,
                 "Also write a rule for Make or Ninja that names each spec read")
      ->type_name("FILE")
      ->check(refuse_dash);
  app.footer(
      "Example: tiezip export schedule library/transforms.pwl fft -n 10 --type c128 --format cpp -o fft.cpp");
  return [options] { return write_schedule(*options); };
}

Command::Action declare(CLI::App& app) {
  app.require_subcommand(1);
  CLI::App* proof = app.add_subcommand("proof", "Write the proof of a claim to a file that stands alone");
  CLI::App* schedule =
      app.add_subcommand("schedule", "Write a function's schedule as data, code or a picture");
  return [proof, proof_action = declare_proof(*proof), schedule_action = declare_schedule(*schedule)] {
    return proof->parsed() ? proof_action() : schedule_action();
  };
}

const Command kExport(6, "export", "Write a proof or a schedule to a file that stands alone", declare);

}  // namespace
}  // namespace tiezip::cli
