#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>

#include "tests/support/fixtures.hpp"

namespace tiezip::test {
namespace bp = boost::process;

Outcome run_program(const std::string& program, const std::vector<std::string>& arguments,
                    const Surroundings& surroundings) {
  const TempFolder folder;
  bp::environment environment = boost::this_process::environment();
  for (const auto& [name, value] : surroundings.environment) environment[name] = value;
  bp::child child(bp::exe = program.starts_with('/') ? program : bp::search_path(program).string(),
                  bp::args = arguments, environment, (bp::std_in < folder.write("in", surroundings.input)),
                  (bp::std_out > folder.path("out")), (bp::std_err > folder.path("err")));
  child.wait();
  const int status = child.native_exit_code();
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), folder.read("out"),
          folder.read("err")};
}

std::string tiezip_program() { return TIEZIP_PROGRAM; }

Outcome run_tiezip(const std::vector<std::string>& arguments, const Surroundings& surroundings) {
  return run_program(TIEZIP_PROGRAM, arguments, surroundings);
}

}  // namespace tiezip::test
