#include "cli/repl/job.hpp"

#include <cerrno>
#include <csignal>
#include <cstring>

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/terminal.hpp"

namespace tiezip::cli {

void survive_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) {};
  ::sigaction(SIGINT, &action, nullptr);
}

Exit run_job(const Command::Action& action) {
  const pid_t child = ::fork();
  if (child < 0) throw Error("cannot start the work: " + std::generic_category().message(errno));
  if (child == 0) {
    std::signal(SIGINT, SIG_DFL);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::_exit(static_cast<int>(action()));
  }
  int status = 0;
  while (::waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw Error("cannot wait for the work: " + std::generic_category().message(errno));
    ::kill(child, SIGINT);
  }
  if (WIFEXITED(status)) return static_cast<Exit>(WEXITSTATUS(status));
  // Nobody reads the results any longer.
  if (WTERMSIG(status) == SIGPIPE) std::raise(SIGPIPE);
  if (WTERMSIG(status) != SIGINT)
    throw Error(fmt::format("the work was ended: {}", ::strsignal(WTERMSIG(status))));
  std::fputs("\n", stderr);
  note("interrupted");
  return Exit::NotProved;
}

}  // namespace tiezip::cli
