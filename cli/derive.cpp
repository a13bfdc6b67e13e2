#include "workspace/derive.hpp"

#include <CLI/CLI.hpp>

#include "cli/number_options.hpp"
#include "cli/spec_commands.hpp"
#include "cli/terminal.hpp"
#include "workspace/derive_claim.hpp"
#include "workspace/fp_derivation/derive_fp.hpp"
#include "workspace/specs.hpp"

namespace tiezip::cli {
namespace {

struct Options {
  OpenSpec open;
  std::string file;
  std::string target;
  std::size_t most_steps = 10000;
  double timeout = 60;
};

Exit derive_in_fp(const Options& options, Budget& budget) {
  const fp::Derived derived = fp::derive(options.file, options.target, options.most_steps, budget);
  print(derived.calculation);
  for (const std::string& remark : derived.remarks) note(remark);
  if (derived.standing == fp::Standing::Refuted) return Exit::ClaimFalse;
  return derived.standing == fp::Standing::Open ? Exit::NotProved : Exit::Done;
}

Exit derive(const Options& options) {
  Budget budget(std::chrono::duration<double>(options.timeout), nullptr);
  if (std::filesystem::path(options.file).extension() == ".fp") return derive_in_fp(options, budget);
  const auto spec = options.open(options.file);
  if (const std::optional<Derivation> derivation = derive_claim(*spec, options.target, budget)) {
    print(derivation->blocks);
    for (const std::string& stuck : derivation->unproved) note(stuck);
    return derivation->unproved.empty() ? Exit::Done : Exit::NotProved;
  }
  derive_expression(*spec, options.target, options.most_steps, budget,
                    [](const std::string& line) { print(line + "\n"); });
  return Exit::Done;
}

Command::Action declare(CLI::App& app) { return declare_derive(app, open_spec); }

const Command kDerive(4, "derive", "Print a calculation, one justified step a line", declare);

}  // namespace

Command::Action declare_derive(CLI::App& app, const OpenSpec& open) {
  const auto options = std::make_shared<Options>(Options{open});
  app.add_option("FILE", options->file, "The spec, or a .fp file")->required();
  app.add_option(
         "TARGET", options->target,
         "A theorem, a function with factors, or an expression such as 'rev (p | q)'; in FP, a function or "
         "an equation 'f = g'")
      ->required();
  app.add_option("--max-steps", options->most_steps, "The most steps to take for an expression")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  add_timeout_option(app, options->timeout, "The seconds that it may take");
  app.footer("Example: tiezip derive library/permutations.pwl rev_rev");
  return [options] { return derive(*options); };
}

}  // namespace tiezip::cli
