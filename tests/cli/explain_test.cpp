#include <nlohmann/json.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip::test {
namespace {

std::string paper() { return source_path("library/paper.pwl"); }

nlohmann::json explained(const std::string& file, const std::string& function) {
  const Outcome outcome = run_tiezip({"explain", file, function, "--json"});
  INFO(outcome.err);
  REQUIRE(outcome.exit == 0);
  return nlohmann::json::parse(outcome.out);
}

}  // namespace

TEST_CASE("eval prints a value in source syntax") {
  CHECK(run_tiezip({"eval", paper(), "max [4, 1, 3, 7]"}).out == "[7, 4, 3, 1]\n");
  CHECK(run_tiezip({"eval", paper(), "sum [200, 100]", "--type", "u8"}).out == "[44, 44]\n");
  CHECK(run_tiezip({"eval", paper(), "-7 // 2"}).out == "-4\n");
  CHECK(run_tiezip({"eval", paper(), "-square 3", "--type", "f32"}).out == "-9.0\n");
}

TEST_CASE("a diagnostic shows the place, the line, a caret and the remedy") {
  const TempFolder folder;
  const std::string file = folder.write("bad.pwl", "square x = x * x\nf ⟨x⟩ = sqare x\n");
  const Outcome outcome = run_tiezip({"eval", file, "1"});
  CHECK(outcome.exit == 2);
  CHECK(outcome.out.empty());
  CHECK(outcome.err == file +
                           ":2:9: error: `sqare` is not defined\n"
                           "  f ⟨x⟩ = sqare x\n"
                           "          ^~~~~\n"
                           "  help: did you mean `square`?\n");
}

TEST_CASE("bad usage is exit 2") {
  const std::vector<std::vector<std::string>> usages = {
      {},
      {"evaluate"},
      {"eval", paper()},
      {"eval", "missing.pwl", "1"},
      {"eval", source_path("library"), "1"},
      {"eval", paper(), "rev"},
      {"eval", paper(), "1", "--type", "float"},
      {"explain", paper(), "rev [1]"},
      {"explain", source_path("library/sorting.pwl"), "batcher", "--algorithm"}};
  for (const auto& arguments : usages) {
    const Outcome outcome = run_tiezip(arguments);
    CHECK(outcome.exit == 2);
    CHECK_CONTAINS(outcome.err, "error:");
    CHECK_FALSE(contains(outcome.err, "internal"));
  }
}

TEST_CASE("a slip on the command line is answered with what was meant") {
  const TempFolder folder;
  const std::string spec = folder.write("mine.pwl", "theorem inv_inv : inv . inv = id\n");
  const std::vector<std::pair<std::vector<std::string>, std::string>> slips = {
      {{"--json", "verify", spec}, "put the options after it"},
      {{"verfy", spec}, "did you mean `verify`?"},
      {{"export", spec, "inv"}, "one of: proof, schedule"},
      {{"export", "proof", spec, "inv_inv"}, "see `tiezip export proof --help`"},
      {{"verify", spec, "--timout", "3"}, "did you mean --timeout?"},
      {{"run", spec, "inv", "--values", "1", "2"}, "`2` is one argument too many"},
      {{"run", "--input", "data.txt", spec, "inv"}, "put FILE and FN before --input"},
      {{"verify", folder.path("mine")}, "did you mean " + spec},
      {{"verify", folder.path("paper.pwl")}, "library/paper.pwl?"},
      {{"verify", source_path("library/coral.fp")}, "goes to `tiezip fp`"},
      {{"explain", "inv", spec}, "the spec comes first"},
      {{"explain", spec, "inv_inv"}, "it is a theorem"},
      {{"derive", spec, "inv_ivn"}, "did you mean `inv_inv`?"}};
  for (const auto& [arguments, remedy] : slips) {
    const Outcome outcome = run_tiezip(arguments);
    CHECK(outcome.exit == 2);
    CHECK_CONTAINS(outcome.err, remedy);
  }
  CHECK(run_tiezip({"help", "run"}).out == run_tiezip({"run", "--help"}).out);
}

TEST_CASE("no output replaces a spec") {
  const TempFolder folder;
  const std::string text = "f p = inv p\n";
  const std::string spec = folder.write("spec", text);
  for (const std::string name : {"spec", "other.pwl"}) {
    const std::string output = folder.write(name, text);
    const std::vector<std::vector<std::string>> commands = {
        {"run", spec, "f", "--random", "1", "-o", output},
        {"run", spec, "f", "--random", "1", "--trace", output},
        {"explain", spec, "f", "--dot", output},
        {"verify", spec, "--junit", output},
        {"export", "proof", spec, "f", "--format", "json", "-o", output},
        {"export", "schedule", spec, "f", "-n", "1", "--format", "json", "-o", output}};
    for (const auto& command : commands) {
      CHECK_CONTAINS(run_tiezip(command).err, "would write over a spec");
      CHECK(folder.read(name) == text);
    }
  }
}

TEST_CASE("explain gives the class, the factors and the rounds") {
  const nlohmann::json fft = explained(paper(), "fft");
  CHECK(fft["class"] == "CDF");
  CHECK(fft["order"] == 1);
  CHECK(fft["factors"] == nlohmann::json{{"down", "inv"}, {"homogeneous", "id"}, {"up", "fft_up"}});
  CHECK(fft["call_groups"] == 1);
  CHECK(fft["rounds"] == "n + 2 * (n // 2)");

  const nlohmann::json sms = explained(paper(), "sms");
  CHECK(sms["order"] == 2);
  CHECK(sms["factors"]["homogeneous"].is_null());
  CHECK_CONTAINS(sms["source"], "sms_down = HDF (|) square sms_down id ge le pi0 pi1\n");

  const nlohmann::json ripple = explained(source_path("library/adders.pwl"), "ripple");
  CHECK(ripple["class"] == "general");
  CHECK(ripple["call_groups"] == 2);
  const nlohmann::json bitonic = explained(source_path("library/sorting.pwl"), "bitonic");
  CHECK_CONTAINS(bitonic["rounds"], "0, 1, 3, 6, 10, ");
  CHECK(bitonic["bound"].is_null());
  CHECK(bitonic["work"] == "about n^2 * 2^n");
  CHECK(explained(source_path("library/transforms.pwl"), "convolve")["stages"].size() == 3);
}

TEST_CASE("the work of a function that takes two levels at a time") {
  const TempFolder folder;
  const std::string file = folder.write("a.pwl", R"(
f [x]    = [x]
f [x, y] = [x + y, x - y]
f ((a >< b) >< (c >< d)) = (f a + f b | f a - f b) | (f c + f d | f c - f d)
)");
  CHECK(explained(file, "f")["work"] == "about n * 2^n");
}

TEST_CASE("the model's figures are finite numbers") {
  for (const char* option : {"--latency=nan", "--latency=-1", "--bandwidth=0", "--operation=inf"}) {
    const Outcome outcome = run_tiezip({"explain", paper(), "fft", "--ranks", "4", option});
    CHECK(outcome.exit == 2);
    CHECK_CONTAINS(outcome.err, "a finite number");
  }
}

TEST_CASE("with --json a failure is one JSON value too") {
  const TempFolder folder;
  const std::string file = folder.write("a.pwl", "f x = x\ng x = h x\n");
  for (const char* command : {"explain", "run"}) {
    const Outcome outcome = run_tiezip({command, file, "g", "--json"});
    CHECK(outcome.exit == 2);
    const nlohmann::json error = nlohmann::json::parse(outcome.out).at("error");
    CHECK_CONTAINS(outcome.err, error.at("message").get<std::string>());
  }
  const nlohmann::json error =
      nlohmann::json::parse(run_tiezip({"explain", file, "g", "--json"}).out)["error"];
  CHECK(error["file"] == file);
  CHECK(error["line"] == 2);
  CHECK(error["column"] == 7);
  CHECK(nlohmann::json::parse(run_tiezip({"run", "--json", "--threads", "0"}).out).contains("error"));
  CHECK(run_tiezip({"explain", file, "g"}).out.empty());
}

TEST_CASE("factors with parameters can be appended to their spec") {
  const TempFolder folder;
  const std::string spec = "import \"scans.pwl\"\n";
  const nlohmann::json carry = explained(folder.write("a.pwl", spec), "carry");
  const std::string file = folder.write("a.pwl", spec + carry["source"].get<std::string>());
  CHECK(run_tiezip({"eval", file, "carry_up (+) (carry_down (+) [4, 1])"}).out == "[(4, 5), (5, 5)]\n");
}

TEST_CASE("explain gives the rounds that a run takes") {
  CHECK(explained(paper(), "ls")["rounds"] == "n, from n = 2 on");
  CHECK(explained(paper(), "inv . inv")["rounds"] == "0");
  CHECK(explained(paper(), "convolve")["rounds"] == "3 * n");
  const Outcome run = run_tiezip({"run", paper(), "convolve", "--random", "5", "--engine", "cube", "--json"});
  CHECK(nlohmann::json::parse(run.out)["rounds"] == 15);
}

TEST_CASE("a mixed family has three factors, which are proved and can be appended to its spec") {
  const TempFolder folder;
  const std::string spec =
      "f op = CDF (><) id (f op) (g op) op (-) pi0 (+)\ng op = HDF (|) id (f op) inv pi1 op op pi1\n";
  const nlohmann::json f = explained(folder.write("a.pwl", spec), "f");
  CHECK(f["class"] == "mixed");
  CHECK(f["bound"] == "4 * n");
  CHECK(f["factors"] == nlohmann::json{{"down", "f_down"},
                                       {"homogeneous", nullptr},
                                       {"up", "f_up"},
                                       {"split", "f_split"},
                                       {"permutation", "f_permutation"}});
  const std::string claims =
      "theorem three : f (*) = f_up (*) . f_permutation (*) . f_split (*)\ntheorem two : f (*) = f_up (*) . "
      "f_down (*)\n";
  const std::string file = folder.write("a.pwl", spec + f["source"].get<std::string>() + claims);
  const Outcome verified = run_tiezip({"verify", file, "--no-cache"});
  INFO(verified.out << verified.err);
  CHECK(verified.exit == 0);
  CHECK_CONTAINS(verified.out, " f (decomposition)");
  CHECK_CONTAINS(verified.out, " f (rounds)");
  CHECK(run_tiezip({"export", "proof", file, "f", "--format", "json", "-o", folder.path("f.json")}).exit ==
        0);
  CHECK(run_tiezip({"check", folder.path("f.json")}).exit == 0);
}

TEST_CASE("factors keep an element type that the function fixes") {
  const TempFolder folder;
  const std::string spec = "f : [i8] -> [i8]\nf = HDF (|) ((*) 100) f f (+) (-) pi0 pi1\n";
  const std::string file =
      folder.write("a.pwl", spec + explained(folder.write("a.pwl", spec), "f")["source"].get<std::string>());
  CHECK(run_tiezip({"eval", file, "f_down [2, 1]"}).out == "[44, 100]\n");
}

TEST_CASE("explain prints the program of one node") {
  const std::string program = run_tiezip({"explain", paper(), "fft", "--algorithm"}).out;
  CHECK_CONTAINS(program, "  INV(lo, hi)\n  fft_up(lo, hi)\n");
  CHECK_CONTAINS(program, "x := y - root(2 * size)^pos * x\n");
}

}  // namespace tiezip::test
