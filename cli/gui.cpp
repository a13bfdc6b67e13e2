#include <CLI/CLI.hpp>
#include <unistd.h>

#include "cli/command.hpp"
#include "rewriter/base/error.hpp"
#include "workspace/specs.hpp"

namespace tiezip::cli {
namespace {

// The workbench is a program of its own, so that no other command loads Qt.
Exit become_workbench(const std::string& file) {
  const std::string program = (program_folder() / "tiezip-gui").string();
  if (::access(program.c_str(), F_OK) != 0) {
    throw Error("this tiezip was built without the workbench: there is no " + program,
                "install Qt 6 (on Debian, qt6-base-dev and qt6-svg-dev) and build with -DTIEZIP_GUI=ON");
  }
  const std::string path = file.starts_with('-') ? "./" + file : file;
  ::execl(program.c_str(), program.c_str(), path.empty() ? nullptr : path.c_str(), nullptr);
  throw Error("cannot start " + program + ": " + std::generic_category().message(errno));
}

Command::Action declare(CLI::App& app) {
  const auto file = std::make_shared<std::string>();
  app.add_option("FILE", *file, "A spec to open or to start");
  return [file] { return become_workbench(*file); };
}

const Command kGui(9, "gui", "Open the workbench: edit, derive, and watch the cube run", declare);

}  // namespace
}  // namespace tiezip::cli
