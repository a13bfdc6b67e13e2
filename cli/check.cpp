#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "cli/check_watchdog.hpp"
#include "cli/command.hpp"
#include "cli/number_options.hpp"
#include "cli/terminal.hpp"
#include "workspace/check_certificate.hpp"

namespace tiezip::cli {
namespace {

struct Options {
  std::string file;
  double timeout = 30;
};

Exit check(const Options& options) {
  Budget unlimited;
  print(watched(options.timeout, [&] { return check_certificate_file(options.file, unlimited); }));
  return Exit::Done;
}

Command::Action declare(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  app.add_option("CERTIFICATE", options->file, "What `tiezip export proof --format json` wrote")->required();
  add_timeout_option(app, options->timeout, "The seconds that the check may take");
  app.footer("Example: tiezip check rev.json");
  return [options] { return check(*options); };
}

const Command kCheck(7, "check", "Replay a certificate, and print what it proves", declare);

}  // namespace
}  // namespace tiezip::cli
