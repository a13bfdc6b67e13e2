#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "workspace/export_proof.hpp"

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

struct Options {
  std::string file;
  std::string claim;
  std::string format;
  std::string output;
  double timeout = ProofExportRequest().timeout;
};

Exit write_proof(const Options& options) {
  if (!(options.timeout > 0))
    throw Error("--timeout must be above 0", "give the seconds that each proof may take");
  const ProofExport result = export_proof(
      {options.file, options.claim, formats().at(options.format), options.output, options.timeout});
  for (const std::string& premise : result.premises) note(premise_text(premise));
  Exit exit = Exit::Done;
  for (const auto& [name, finding] : result.unproved) {
    report(Error(unproved_text(name, finding)));
    exit =
        exit == Exit::ClaimFalse || finding.verdict == Verdict::Refuted ? Exit::ClaimFalse : Exit::NotProved;
  }
  return exit;
}

Command::Action declare(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  app.require_subcommand(1);
  CLI::App& proof = *app.add_subcommand("proof", "Write the proof of a claim to a file that stands alone");
  proof.add_option("FILE", options->file, "The spec")->required();
  proof.add_option("CLAIM", options->claim, "A theorem, or a function with factors for its generated claims")
      ->required();
  proof.add_option("--format", options->format, "json is what `tiezip check` replays")
      ->required()
      ->check(CLI::IsMember(formats()));
  proof.add_option("-o,--output", options->output, "The file to write")->required();
  proof.add_option("--timeout", options->timeout, "The seconds that each proof may take")
      ->capture_default_str();
  return [options] { return write_proof(*options); };
}

const Command kExport(6, "export", "Write a proof as a certificate, or for SMT solvers, Coq or a paper",
                      declare);

}  // namespace
}  // namespace tiezip::cli
