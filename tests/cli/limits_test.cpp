#include <fmt/core.h>

#include "tests/support/commands.hpp"

namespace tiezip::test {
namespace {

// `pattern` for each number below `count`, which it may use as {0}, and the next as {1}.
std::string numbered(const std::string& pattern, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

// The file's path takes the place of FILE.
Outcome given(const std::string& bytes, Arguments arguments) {
  const TempFolder folder;
  std::ranges::replace(arguments, "FILE", folder.write("input", bytes));
  return run_tiezip(arguments);
}

void refuses(const Outcome& outcome, const std::string& message) {
  CHECK(outcome.exit == 2);
  CHECK_CONTAINS(outcome.err, message);
  CHECK(outcome.err.size() < 1000);
}

Outcome given_spec(const std::string& text) { return given(text, {"eval", "FILE", "1"}); }

Outcome given_npy(const std::string& description, std::size_t padding) {
  const std::string header = "{'descr': " + description + ", 'shape': (1,)}" + std::string(padding, ' ');
  std::string bytes("\x93NUMPY\2\0", 8);
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(header.size() >> shift);
  return given(bytes + header + '\7', {"run", source_path("library/paper.pwl"), "rev", "--input", "FILE"});
}

TEST_CASE("a text may hold only so many huge numbers", "[limits]") {
  succeeds(given_spec(numbered("a{0} = 1e1002\nb{0} = 1e-308\n", 100)));
  refuses(given_spec(numbered("a{0} = 1e-1002\n", 101)), ":101:8: error: more numbers than the limit of 100");
  refuses(given("def f = '<" + numbered("1e2000, ", 101) + "1>' endef", {"fp", "FILE", "f", "1"}),
          "limit of 100");
}

TEST_CASE("the variables of a claim and the symbols of loops have limits", "[limits]") {
  refuses(given_spec("theorem t " + numbered("x{0} ", 10001) + ": 1 = 1"), "limit of 10000");
  refuses(given(numbered("symbol s{0}\n", 1001), {"depend", "FILE"}),
          ":1001:8: error: there are more symbols");
  refuses(given_spec("f : mod" + std::string(100000, '9') + "\nf = 1"), "is not a prime below 2^64");
}

TEST_CASE("a recursion that shuffles many lists is refused, since its descent would take for ever",
          "[limits]") {
  const auto shuffling = [](int lists) {
    const std::string rest = numbered("p{1} ", lists - 2);
    return fmt::format(
        "f [x] a p0 {0}= x + first a + first p0 {1}\nf (u | v) a p0 {0}= f u p0 a {0}+ f v p0 {0}a\n", rest,
        numbered("+ first p{1} ", lists - 2));
  };
  succeeds(given_spec(shuffling(4)));
  refuses(given_spec(shuffling(24)), "to show that `f` descends takes more than the limit");
}

TEST_CASE("the header of a .npy file has limits", "[limits]") {
  const auto nested = [](int depth) { return numbered("[('a', ", depth) + "'i1'" + numbered(")]", depth); };
  CHECK(given_npy(nested(32), 1000000).out == "7\n");
  refuses(given_npy(nested(33), 0), "nest deeper than the limit of 32");
  refuses(given_npy(nested(1), 1 << 20), "longer than the limit of 1 MiB");
}

TEST_CASE("JSON may nest only so deep", "[limits]") {
  refuses(given(std::string(2001, '['), {"check", "FILE"}), "nests deeper than the limit of 2000");
  refuses(given(std::string(2000, '[') + std::string(2000, ']'), {"check", "FILE"}), "not a certificate");
}

TEST_CASE("a number on the command line is never bent to fit", "[limits]") {
  for (const char* command : {"verify", "check", "depend"}) {
    for (const char* seconds : {"nan", "0", "-1"})
      refuses(given("", {command, "FILE", "--timeout", seconds}),
              "--timeout: give a number of seconds above 0");
  }
  const Arguments random{"run", source_path("library/paper.pwl"), "rev", "--random", "1", "--seed"};
  succeeds(run_tiezip(random + Arguments{"18446744073709551615"}));
  refuses(run_tiezip(random + Arguments{"18446744073709551616"}), "from 0 to 2^64 - 1");
  refuses(run_tiezip(random + Arguments{"-1"}), "from 0 to 2^64 - 1");
}

}  // namespace
}  // namespace tiezip::test
