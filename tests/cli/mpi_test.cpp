#include <nlohmann/json.hpp>

#include "tests/support/commands.hpp"

#ifdef TIEZIP_HAS_MPI
namespace tiezip::test {
namespace {

Arguments run_of(const std::string& spec, const std::string& function) {
  return {"run", source_path("library/" + spec + ".pwl"), function};
}

Outcome engine(int ranks, const Arguments& arguments, const std::string& input = "") {
  return on_ranks(ranks, Arguments{tiezip_program()} + arguments + Arguments{"--engine", "mpi"}, input);
}

}  // namespace

TEST_CASE("ranks read and write their own parts of a .npy file", "[mpi]") {
  const TempFolder folder;
  succeeds(run_tiezip(run_of("transforms", "id") +
                      Arguments{"--random", "12", "--type", "mod998244353", "-o", folder.path("in.npy")}));
  const Arguments fft = run_of("transforms", "fft") +
                        Arguments{"--input", folder.path("in.npy"), "--type", "mod998244353", "-o"};
  succeeds(run_tiezip(fft + Arguments{folder.path("expected.npy"), "--engine", "evaluator"}));
  for (const int ranks : {1, 2, 4, 8}) {
    const Outcome outcome = engine(ranks, fft + Arguments{folder.path("out.npy"), "--json"});
    succeeds(outcome);
    CHECK(nlohmann::json::parse(outcome.out)["ranks"] == ranks);
    CHECK((folder.read("out.npy") == folder.read("expected.npy")));
    std::filesystem::remove(folder.path("out.npy"));
  }
}

TEST_CASE("text and standard input go through the first rank", "[mpi]") {
  const Outcome outcome = engine(2, run_of("scans", "lf (+) 0") + Arguments{"--input", "-"}, "4\n1\n3\n7\n");
  succeeds(outcome);
  CHECK(outcome.out == "4\n5\n8\n15\n");
}

TEST_CASE("when one rank fails all stop, with one message and no output", "[mpi]") {
  const TempFolder folder;
  const Arguments sum = run_of("paper", "sum") + Arguments{"-o", folder.write("out.npy", "old")};
  fails(engine(3, sum + Arguments{"--values", "1 2 3 4"}), "3 ranks, which is no power of two", folder, 1);
  succeeds(
      run_tiezip(run_of("paper", "id") + Arguments{"--values", "1 2 3 300", "-o", folder.path("in.npy")}));
  fails(engine(2, sum + Arguments{"--input", folder.path("in.npy"), "--type", "u8"}), "300 at index 3",
        folder, 2);
  fails(engine(2, sum + Arguments{"--values", "0 0 9223372036854775807 1"}), "does not fit 64 bits", folder,
        2);
  CHECK(folder.read("out.npy") == "old");
}

TEST_CASE("explain predicts the time on up to 2^20 ranks", "[mpi]") {
  const Outcome outcome = run_tiezip({"explain", source_path("library/transforms.pwl"), "wht", "--type",
                                      "f64", "-n", "22", "--ranks", "1048576", "--latency", "1", "--json"});
  succeeds(outcome);
  const auto times = nlohmann::json::parse(outcome.out)["prediction"]["times"];
  REQUIRE(times.size() == 21);
  CHECK(times[0]["latency"] == 0);
  CHECK(times[20]["latency"] == 20);
}

}  // namespace tiezip::test
#endif
