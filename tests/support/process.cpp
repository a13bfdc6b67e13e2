#include <stdexcept>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/fixtures.hpp"

namespace tiezip::test {

// Boost.Process takes the first character of each argument, and an empty one has none.
Outcome run_program(const std::string& program, const std::vector<std::string>& arguments,
                    const Surroundings& surroundings) {
  const TempFolder folder;
  std::map<std::string, std::string> variables = surroundings.environment;
  for (char** entry = environ; *entry; ++entry) {
    const std::string text = *entry;
    variables.try_emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
  }
  std::vector<std::string> settings;
  for (const auto& [name, value] : variables) settings.push_back(name + '=' + value);
  std::vector<std::string> words = arguments;
  words.insert(words.begin(), program);
  const auto pointers = [](std::vector<std::string>& texts) {
    std::vector<char*> all;
    for (std::string& text : texts) all.push_back(text.data());
    all.push_back(nullptr);
    return all;
  };

  const std::string paths[] = {folder.write("in", surroundings.input), folder.path("out"),
                               folder.path("err")};
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream, paths[stream].c_str(),
                                     stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT, 0600);
  }
  pid_t child = 0;
  const int failure = posix_spawnp(&child, program.c_str(), &files, nullptr, pointers(words).data(),
                                   pointers(settings).data());
  posix_spawn_file_actions_destroy(&files);
  int status = 0;
  if (failure != 0 || waitpid(child, &status, 0) != child) throw std::runtime_error("cannot run " + program);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), folder.read("out"),
          folder.read("err")};
}

std::string tiezip_program() { return TIEZIP_PROGRAM; }

Outcome run_tiezip(const std::vector<std::string>& arguments, const Surroundings& surroundings) {
  return run_program(TIEZIP_PROGRAM, arguments, surroundings);
}

}  // namespace tiezip::test
