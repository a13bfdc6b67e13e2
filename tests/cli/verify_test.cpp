#include <future>

#include <nlohmann/json.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

using namespace tiezip::test;
using Json = nlohmann::json;

namespace {

constexpr const char* kRev = "rev [x] = [x]\nrev (p | q) = rev q | rev p\n";
constexpr const char* kTrue =
    "import \"rev.pwl\"\ntheorem twice : rev . rev = id\nexample rev [1, 2] = [2, 1]\n";
constexpr const char* kFalse = "import \"rev.pwl\"\ntheorem once : rev = id\n";
// True, but past any search for a proof.
constexpr const char* kHard = "theorem hard (p : [int]) : (2 ^ len p) % 15 == 1 || len p < 4\n";

struct Project {
  Project() { folder.write("specs/rev.pwl", kRev); }

  std::string write(const std::string& name, const std::string& text) const {
    return folder.write("specs/" + name, text);
  }
  Outcome verify(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "verify");
    return run_tiezip(arguments, {.environment = {{"TIEZIP_CACHE", folder.path("cache")}}});
  }
  Json results(std::vector<std::string> arguments) const {
    arguments.emplace_back("--json");
    return Json::parse(verify(std::move(arguments)).out).at("results");
  }

  TempFolder folder;
};

}  // namespace

TEST_CASE("verify proves the paper's claims, and checks its factors level by level") {
  const Json results = Project().results({source_path("library/paper.pwl"), "--timeout", "120"});
  std::map<std::string, int> kinds;
  for (const Json& result : results) {
    INFO(result);
    ++kinds[result["kind"]];
    CHECK(result["verdict"] == "proved");
    if (result["kind"] == "decomposition" || result["kind"] == "cross_homogeneous")
      CHECK(result["checked_to"] == 6);
  }
  CHECK(kinds.size() == 5);
}

TEST_CASE("verify refutes each false theorem") {
  int theorems = 0;
  for (const Json& result : Project().results({source_path("tests/specs/false.pwl"), "--timeout", "120"})) {
    if (result["kind"] != "theorem") continue;
    INFO(result);
    ++theorems;
    CHECK(result["verdict"] == "refuted");
    CHECK_FALSE(result["counterexample"].empty());
  }
  CHECK(theorems == 9);
}

TEST_CASE("verify's exit code puts bad input before falsehood, and that before what is not proved") {
  const Project project;
  const std::string right = project.write("true.pwl", kTrue);
  const std::string wrong = project.write("false.pwl", kFalse);
  const std::string hard = project.write("hard.pwl", kHard);
  CHECK(project.verify({right}).exit == 0);
  CHECK(project.verify({right, hard}).exit == 3);
  CHECK(project.verify({right, hard, "--accept", "checked"}).exit == 0);
  CHECK(project.verify({hard, "--accept", "checked", "--max-n", "40", "--timeout", "0.2"}).exit == 3);
  CHECK(project
            .verify({project.write("empty.pwl", "theorem t p : len p < 0 => false\n"), "--accept", "checked"})
            .exit == 3);
  CHECK(project.verify({hard, wrong}).exit == 1);
  CHECK(project.verify({project.write("example.pwl", "example 1 + 1 = 3\n")}).exit == 1);

  project.write("bad.pwl", "f x = = 1\n");
  const Outcome all = project.verify({project.folder.path("specs")});
  CHECK(all.exit == 2);
  CHECK_CONTAINS(all.err, "bad.pwl:1:7: error:");
  CHECK_CONTAINS(all.out, "true.pwl:2: twice");
}

TEST_CASE("verify's report shows both sides of a counterexample, and where a proof stuck") {
  const Project project;
  const std::string refuted = project.verify({project.write("false.pwl", kFalse)}).out;
  CHECK((contains(refuted, "rev input  is  [1, 0]") || contains(refuted, "rev input  is  [0, 1]")));
  CHECK_CONTAINS(refuted, "1 claim in 1 file: 1 refuted");
  CHECK_CONTAINS(project.verify({project.write("hard.pwl", kHard)}).out, "no proof for every level");
}

TEST_CASE("an example with no value is bad input, and hides no other claim") {
  const Project project;
  const std::string file =
      project.write("a.pwl", "example 1 = 1\nexample roots [mod7 1, 2, 3, 4] = [1, 1, 1, 1]\n");
  const Outcome outcome = project.verify({file});
  CHECK(outcome.exit == 2);
  CHECK_CONTAINS(outcome.err, "a.pwl:2:1: error: mod7 has no root");
  CHECK(project.results({file}).size() == 1);
}

TEST_CASE("verify refuses a request that would check nothing") {
  const Project project;
  const std::string right = project.write("true.pwl", kTrue);
  CHECK(project.results({"--only", "twice", right}).size() == 1);
  CHECK(project.verify({right, "--only", "thrice"}).exit == 2);
  project.folder.write("none/notes.txt", "");
  CHECK(project.verify({project.folder.path("none")}).exit == 2);
  CHECK(project.verify({right, "--timeout", "0"}).exit == 2);
  CHECK(project.verify({"--junit", right, right}).exit == 2);
  CHECK(project.folder.read("specs/true.pwl") == kTrue);
}

TEST_CASE("the cache follows imports and options, and survives damage") {
  const Project project;
  const std::string right = project.write("true.pwl", kTrue);
  const auto theorem = [&](std::vector<std::string> options = {}) {
    options.push_back(right);
    return project.results(options)[0];
  };
  CHECK(theorem()["cached"] == false);
  CHECK(theorem()["cached"] == true);
  CHECK(theorem({"--no-cache"})["cached"] == false);
  CHECK(theorem({"--max-n", "2"})["cached"] == false);

  project.write("rev.pwl", "rev [x] = [x]\nrev (p | q) = rev q | p\n");
  const Json refuted = theorem();
  CHECK(refuted["verdict"] == "refuted");
  CHECK(theorem()["counterexample"] == refuted["counterexample"]);

  for (const auto& entry : std::filesystem::directory_iterator(project.folder.path("cache/verify"))) {
    const std::string name = "cache/verify/" + entry.path().filename().string();
    std::string text = project.folder.read(name);
    const std::size_t verdict = text.find("verdict\\\":3");
    project.folder.write(name, verdict == std::string::npos ? text.substr(0, text.size() / 2)
                                                            : text.replace(verdict + 10, 1, "1"));
  }
  const Json again = theorem();
  CHECK(again["cached"] == false);
  CHECK(again["verdict"] == "refuted");
  CHECK(theorem({"--max-n", "2"})["verdict"] == "refuted");
}

TEST_CASE("a claim that ran out of time is not cached") {
  const Project project;
  const std::string right = project.write("true.pwl", kTrue);
  CHECK(project.results({right, "--timeout", "1e-9"})[0]["verdict"] == "unknown");
  CHECK(project.results({right})[0]["verdict"] == "proved");
}

TEST_CASE("runs that share a cache agree, on any number of threads") {
  const Project project;
  project.write("true.pwl", kTrue);
  project.write("deep/false.pwl", std::string(kRev) + "theorem once : rev = id\n");
  std::vector<std::future<Outcome>> runs;
  for (const char* threads : {"1", "2", "5"})
    runs.push_back(std::async(std::launch::async, [&project, threads] {
      return project.verify({project.folder.path("specs"), "-j", threads});
    }));
  std::vector<std::string> reports;
  reports.reserve(runs.size());
  for (auto& run : runs) reports.push_back(run.get().out);
  for (const std::string& report : reports)
    CHECK(report == project.verify({project.folder.path("specs")}).out);
  CHECK_CONTAINS(reports[0], "7 claims in 3 files: 6 proved, 1 refuted");
}

TEST_CASE("a claim about bindings that share is decided, and a family is found behind many names") {
  std::string text = std::string(kRev) + "name0 = rev\nf v0 = v40\n  where\n";
  for (int i = 0; i < 40; ++i) {
    const std::string last = "v" + std::to_string(i);
    text += "    v" + std::to_string(i + 1) + " = " + last + " + " + last + "\n";
  }
  for (int i = 0; i < 300; ++i) text += "plain" + std::to_string(i) + " p = name0 p + 1\n";
  text += "name1 p = name0 p\ntheorem adds x : f (x + x) = f x + f x\n";
  text += "theorem small x : x != 123456789 || f x != f 123456789\n";
  const Project project;
  const std::string report = project.verify({project.write("shared.pwl", text)}).out;
  CHECK_CONTAINS(report, "name1 (decomposition)");
  CHECK_CONTAINS(report, "8 claims in 1 file: 7 proved, 1 refuted");
}

TEST_CASE("the JUnit report has a case for each claim, with the user's text escaped") {
  const Project project;
  project.verify({project.write("a<&>.pwl", "theorem small (x : int) : x < 1\nexample 1 = 1\n"),
                  project.write("bad.pwl", "f = =\n"), "--junit", project.folder.path("report.xml")});
  const std::string report = project.folder.read("report.xml");
  CHECK_CONTAINS(report, "a&#60;&#38;&#62;.pwl\" tests=\"2\" failures=\"1\" errors=\"0\"");
  CHECK_CONTAINS(report,
                 "<failure type=\"refuted\" message=\"refuted\">with x = 1\nx &#60; 1  is  false</failure>");
  CHECK_CONTAINS(report, "bad.pwl\" tests=\"1\" failures=\"0\" errors=\"1\"");
}
