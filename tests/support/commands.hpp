#pragma once

#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

// For tests that run programs one after another.
namespace tiezip::test {

using Arguments = std::vector<std::string>;

inline Arguments operator+(Arguments first, const Arguments& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

inline Outcome on_ranks(int ranks, const Arguments& command, const std::string& input = "") {
  return run_program(source_path("tests/support/local-mpirun"),
                     Arguments{"-np", std::to_string(ranks)} + command, {input});
}

inline void succeeds(const Outcome& outcome) {
  INFO(outcome.err);
  REQUIRE(outcome.exit == 0);
}

// With one message, and no file but those that were there.
inline void fails(const Outcome& outcome, const std::string& message, const TempFolder& folder, long files) {
  CHECK(outcome.exit == 2);
  CHECK_CONTAINS(outcome.err, message);
  CHECK(outcome.err.find("error:") == outcome.err.rfind("error:"));
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == files);
}

}  // namespace tiezip::test
