#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "cli/check_watchdog.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "workspace/check_certificate.hpp"

namespace tiezip::cli {
namespace {

struct Options {
  std::string file;
  double timeout = 30;
};

Exit check(const Options& options) {
  if (!(options.timeout > 0))
    throw Error("--timeout must be above 0", "give the seconds that the check may take");
  Budget unlimited;
  print(watched(options.timeout, [&] { return check_certificate_file(options.file, unlimited); }));
  return Exit::Done;
}

Command::Action declare(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  app.add_option("CERTIFICATE", options->file, "What `tiezip export proof --format json` wrote")->required();
  app.add_option("--timeout", options->timeout, "The seconds that the check may take")->capture_default_str();
  app.footer("Example: tiezip check rev.json");
  return [options] { return check(*options); };
}

const Command kCheck(7, "check", "Replay a certificate, and print what it proves", declare);

}  // namespace
}  // namespace tiezip::cli
