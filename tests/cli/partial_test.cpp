#include <nlohmann/json.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip::test {
namespace {

using Json = nlohmann::json;

constexpr const char* kDefinitions = R"(import "recursion.pwl"
partial bad x = bad x + 1
partial doubling x = x + doubling (2 * x)
partial depth n = if n == 0 then 0 else 1 + depth (n - 1)
partial carry n x = if n == 0 then x else if n < 0 then 0 else carry (n - 1) (x + 1)
partial iterate f n x = if n == 0 then x else iterate f (n - 1) (f x)
partial ping n = if n == 0 then 0 else pong n
pong n = 1 + ping (n - 1)
partial twice n = if n == 0 then 1 else both n (twice (n - 1))
partial both c x = if c < 0 then 0 else x + x
partial probe n = if n < 1 then 0 else if probe (n - 1) > 0 then probe (n - 2) else 1
total [x] = x
total (p | q) = total p + total q
rev [x] = [x]
rev (p | q) = rev q | rev p
)";

class PartialSpec {
 public:
  explicit PartialSpec(const std::string& claims = "")
      : path_(folder_.write("spec.pwl", kDefinitions + claims)) {}

  Outcome run(const std::string& command, std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {command, path_});
    return run_tiezip(arguments);
  }
  std::string value_of(const std::string& expression) const {
    const Outcome outcome = run("eval", {expression});
    return outcome.out + outcome.err;
  }
  Json explained(const std::string& function) const {
    return Json::parse(run("explain", {function, "--json"}).out);
  }
  const std::string& path() const { return path_; }
  const TempFolder& folder() const { return folder_; }

 private:
  TempFolder folder_;
  std::string path_;
};

}  // namespace

TEST_CASE("the examples of partial functions verify", "[partial]") {
  CHECK(run_tiezip({"verify", source_path("tests/specs/recursion.pwl"), source_path("library/recursion.pwl")})
            .exit == 0);
}

TEST_CASE("a partial call is made only if it is needed, and once", "[partial]") {
  const PartialSpec spec;
  for (const char* one :
       {"pick true 1 (forever 0)", "pick true 1 (total (forever [1, 2]))", "pong 1",
        "if fib 20 > 0 || forever 0 then 1 else forever 0", "first (fib [1, 100])",
        "if fib 20 < 0 && forever 0 then forever 0 else 1", "pick true 1 (bad 0 + doubling 1)"}) {
    INFO(one);
    CHECK(spec.value_of(one) == "1\n");
  }
  CHECK(spec.value_of("if [true, false] then fib [20, 100] else fib [100, 21]") == "[6765, 10946]\n");
  CHECK(spec.value_of("twice 100") == "1267650600228229401496703205376\n");
  CHECK(spec.value_of("iterate ((*) 3) 4 [1, 2]") == "[81, 162]\n");
}

TEST_CASE("deep recursion gives its answer, and endless recursion meets the limit", "[partial][heavy]") {
  const PartialSpec spec;
  CHECK(spec.value_of("(depth 1000000, carry 1000000 0)") == "(1000000, 1000000)\n");
  for (const char* endless : {"bad 0", "doubling 1"}) {
    const Outcome outcome = spec.run("eval", {endless});
    CHECK(outcome.exit == 2);
    CHECK_CONTAINS(outcome.err, "limit of 1024 MiB");
  }
  CHECK(PartialSpec("example forever 0 = 1\n").run("verify", {"--timeout", "0.1", "--no-cache"}).exit == 3);
}

TEST_CASE("the prover knows nothing of a partial function", "[partial]") {
  const PartialSpec spec(R"(theorem absurd (x : int) : bad x = bad x + 1
theorem by_hand : 0 = 1 + bad 0 - bad 0
theorem unfolded n : n >= 2 && n < 9 => fib n = fib (n - 1) + fib (n - 2)
theorem wrong n : fib n = n
theorem unlike f g n x : iterate f n x = iterate g n x
theorem any_function p : rev (fib p) = fib (rev p)
)");
  std::map<std::string, Json> results;
  const Json report = Json::parse(spec.run("verify", {"--json", "--no-cache", "--timeout", "2"}).out);
  for (const Json& result : report["results"]) results[result["name"]] = result;
  for (const char* name : {"absurd", "by_hand", "unfolded"}) CHECK(results[name]["verdict"] == "unknown");
  CHECK(results["wrong"]["verdict"] == "refuted");
  CHECK(results["wrong"]["counterexample"]["n"] == "2");
  CHECK(results["unlike"]["verdict"] == "refuted");
  CHECK(results["any_function"]["verdict"] == "proved");
  CHECK(spec.run("derive", {"bad 1"}).out == "  bad 1\n");
}

TEST_CASE("no export holds a partial function's equation", "[partial]") {
  const PartialSpec spec("theorem t (p : [int]) : rev (bad p) = bad (rev p)\n");
  const std::string out = spec.folder().path("out");
  for (const char* format : {"smt2", "coq", "latex", "markdown", "json"}) {
    const Outcome outcome = run_tiezip({"export", "proof", spec.path(), "t", "--format", format, "-o", out});
    INFO(format << outcome.err);
    REQUIRE(outcome.exit == 0);
    CHECK(!contains(spec.folder().read("out"), "bad x + 1"));
  }
  const Outcome check = run_tiezip({"check", out});
  CHECK(check.exit == 0);
  CHECK_CONTAINS(check.out, "any such function");
}

TEST_CASE("explain reads call groups, strictness and grain from the flow graph", "[partial]") {
  const PartialSpec spec;
  for (const auto& [name, groups] :
       std::map<std::string, int>{{"fib", 1}, {"choose", 1}, {"tak", 2}, {"whole", 2}, {"probe", 2}})
    CHECK(spec.explained(name)["call_groups"] == groups);
  CHECK(spec.explained("pick")["strict"] == Json{true, false, false});
  CHECK(spec.explained("tak")["strict"] == Json{true, true, true});
  CHECK(spec.explained("carry")["strict"] == Json{true, false});
  // From n: through the test, 3 steps; straight to the branch, 2; through each call, 5.
  CHECK(spec.explained("fib")["grain"] == 3.75);
  for (const char* cost : {"rounds", "bound", "work"}) CHECK(spec.explained("fib").at(cost).is_null());

  REQUIRE(spec.run("explain", {"whole", "--dot", spec.folder().path("flow.dot")}).exit == 0);
  const std::string dot = spec.folder().read("flow.dot");
  CHECK_CONTAINS(dot, R"(label="notched\ngroup 2")");
  CHECK_CONTAINS(dot, R"(label="notched\ngrain)");
}

}  // namespace tiezip::test
