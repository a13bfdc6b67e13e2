#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip::test {
namespace {

constexpr const char* kRev = "rev [x] = [x]\nrev (p | q) = rev q | rev p\n";

TEST_CASE("derive prints a block that verify accepts, but not with a step spoilt") {
  const TempFolder folder;
  const std::string theorem = std::string(kRev) + "theorem inv_rev : inv . rev = rev . inv\n";
  const Outcome derived = run_tiezip({"derive", folder.write("a.pwl", theorem), "inv_rev"});
  REQUIRE(derived.exit == 0);
  std::string text = theorem + derived.out;
  CHECK(run_tiezip({"verify", folder.write("pasted.pwl", text)}).exit == 0);

  const std::size_t step = text.rfind("by IH");
  REQUIRE(step != std::string::npos);
  const std::string line = std::to_string(std::ranges::count(text.substr(0, step), '\n') + 1);
  const std::string spoilt = folder.write("spoilt.pwl", text.replace(step, 5, "by L3"));
  for (const Outcome& outcome : {run_tiezip({"verify", spoilt}), run_tiezip({"derive", spoilt, "inv_rev"})}) {
    CHECK(outcome.exit == 3);
    CHECK_CONTAINS(outcome.out + outcome.err, "line " + line + ": this step does not follow by L3");
  }
}

TEST_CASE("derive refuses a false theorem, and proves the claims of a template function") {
  const TempFolder folder;
  CHECK(
      run_tiezip({"derive", folder.write("a.pwl", std::string(kRev) + "theorem t : rev = id\n"), "t"}).exit ==
      1);
  const Outcome generated = run_tiezip({"derive", source_path("library/paper.pwl"), "sms"});
  CHECK(generated.exit == 0);
  CHECK_CONTAINS(generated.out, "-- decomposition: sms ");
  const Outcome late = run_tiezip({"derive", source_path("library/paper.pwl"), "sms", "--timeout", "1e-9"});
  CHECK(late.exit == 3);
  CHECK_CONTAINS(late.err, "the time ran out");
}

}  // namespace
}  // namespace tiezip::test
