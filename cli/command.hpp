#pragma once

#include <functional>
#include <vector>

namespace CLI {
class App;
}

namespace tiezip::cli {

enum class Exit { Done = 0, ClaimFalse = 1, BadInput = 2, NotProved = 3 };

// One subcommand. Its file defines one Command, which main() finds in all().
struct Command {
  using Action = std::function<Exit()>;
  // Adds the options to the subcommand, and gives what to do once they are parsed.
  using Declare = Action (*)(CLI::App&);

  Command(int rank, const char* name, const char* summary, Declare declare) noexcept
      : rank(rank), name(name), summary(summary), declare(declare) {
    all().push_back(this);
  }

  static std::vector<const Command*>& all() {
    static std::vector<const Command*> commands;
    return commands;
  }

  int rank;  // its place in the help
  const char* name;
  const char* summary;
  Declare declare;
};

}  // namespace tiezip::cli
