#include "workspace/derive.hpp"

#include <CLI/CLI.hpp>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "workspace/derive_claim.hpp"
#include "workspace/specs.hpp"

namespace tiezip::cli {
namespace {

struct Options {
  std::string file;
  std::string target;
  std::size_t most_steps = 10000;
  double timeout = 60;
};

Exit derive(const Options& options) {
  const auto spec = open_spec(options.file);
  Budget budget(std::chrono::duration<double>(options.timeout), nullptr);
  if (const std::optional<Derivation> derivation = derive_claim(*spec, options.target, budget)) {
    print(derivation->blocks);
    for (const std::string& stuck : derivation->unproved) note(stuck);
    return derivation->unproved.empty() ? Exit::Done : Exit::NotProved;
  }
  derive_expression(*spec, options.target, options.most_steps, budget,
                    [](const std::string& line) { print(line + "\n"); });
  return Exit::Done;
}

Command::Action declare(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  app.add_option("FILE", options->file, "The spec")->required();
  app.add_option("TARGET", options->target,
                 "A theorem, a function with factors, or an expression such as 'rev (p | q)'")
      ->required();
  app.add_option("--max-steps", options->most_steps, "The most steps to take for an expression")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--timeout", options->timeout, "The seconds that it may take")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  return [options] { return derive(*options); };
}

const Command kDerive(4, "derive", "Print a calculation, one justified step a line", declare);

}  // namespace
}  // namespace tiezip::cli
