#include <algorithm>

#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip::test {
namespace {

Outcome export_to(const std::string& path, const std::string& spec, const std::string& claim,
                  const std::string& format) {
  return run_tiezip({"export", "proof", spec, claim, "--format", format, "-o", path});
}

std::string exported(const std::string& spec, const std::string& claim, const std::string& format) {
  const TempFolder folder;
  const Outcome outcome = export_to(folder.path("out"), source_path(spec), claim, format);
  INFO(outcome.err);
  REQUIRE(outcome.exit == 0);
  return folder.read("out");
}

}  // namespace

TEST_CASE("check replays an exported certificate and prints its statement") {
  const TempFolder folder;
  const Outcome outcome =
      run_tiezip({"check", folder.write("proof.json", exported("library/scans.pwl", "lf_ok", "json"))});
  CHECK(outcome.exit == 0);
  CHECK_CONTAINS(outcome.out, "op (op x y) z = op x (op y z)");
  CHECK_CONTAINS(outcome.out, "it follows that lf e p = scan p");
  CHECK_CONTAINS(outcome.out, "shift e (p >< q) = shift e q >< p");
}

TEST_CASE("a certificate that leans on Z3 is accepted by another process") {
  const TempFolder folder;
  const Outcome outcome = run_tiezip(
      {"check", folder.write("proof.json", exported("library/adders.pwl", "ripple_adds", "json"))});
  INFO(outcome.err);
  CHECK(outcome.exit == 0);
  CHECK_CONTAINS(outcome.out, "Z3, for: ");
}

TEST_CASE("check tells a wrong certificate from what is none") {
  const TempFolder folder;
  const std::string text = exported("library/permutations.pwl", "rev_rev", "json");
  const auto exit_for = [&](const std::string& from, const std::string& to) {
    return run_tiezip({"check", folder.write("proof.json",
                                             std::string(text).replace(text.find(from), from.size(), to))})
        .exit;
  };
  CHECK(exit_for("{", "\xEF\xBB\xBF{") == 0);
  CHECK(exit_for("\"tie\"", "\"zip\"") == 1);
  CHECK(exit_for("\"terms\"", "\"other\"") == 1);
  CHECK(exit_for("\"version\": 1", "\"version\": 2") == 2);
  CHECK(exit_for("{", "[") == 2);
  CHECK(exit_for(text, std::string(1000000, '[') + std::string(1000000, ']')) == 2);
  CHECK(run_tiezip({"check", folder.path("absent.json")}).exit == 2);
}

TEST_CASE("check stops at its time limit") {
  const TempFolder folder;
  // Each power takes a tenth of a second or more, and the kernel does not look at the clock between them.
  const std::string slow =
      R"({"format": "tiezip-certificate", "version": 1, "types": [{"atom": "int"}], "functions": [],
    "terms": [{"kind": "constant", "type": 0, "value": "3"}, {"kind": "constant", "type": 0, "value": "100000000"},
              {"kind": "apply", "operator": "^", "operands": [0, 1]}],
    "theorems": [{"name": "t", "claims": [{"name": "t", "variables": [], "levels": [], "premises": [], "left": 2, "right": 0}],
      "proofs": [[{"by": "calculate", "subproofs": 0, "right": [], "left":
        [{"reason": "algebra", "rule": "", "backward": false, "position": [], "from": 2, "to": 0}]}]]}],
    "conclusions": [0]})";
  const Outcome outcome = run_tiezip({"check", folder.write("slow.json", slow), "--timeout", "0.001"});
  CHECK(outcome.exit == 2);
  CHECK_CONTAINS(outcome.err, "--timeout");
}

TEST_CASE("a claim that is not proved leaves the output as it was") {
  const TempFolder folder;
  const std::string spec = folder.write("a.pwl",
                                        "rev [x] = [x]\nrev (p | q) = rev q | rev p\ntwice x = 2 * x\n"
                                        "theorem wrong : rev = id\n"
                                        "theorem empty (p : [int]) : p < p => rev p = p\n");
  const std::string out = folder.write("out", "kept");
  for (const char* format : {"json", "coq", "latex", "markdown"})
    CHECK(export_to(out, spec, "wrong", format).exit == 1);
  CHECK(export_to(out, spec, "empty", "json").exit == 3);
  CHECK(export_to(out, spec, "twice", "json").exit == 2);
  CHECK(export_to(out, spec, "absent", "json").exit == 2);
  CHECK(export_to(out, spec, "rev", "pdf").exit == 2);
  CHECK(folder.read("out") == "kept");
  CHECK(export_to(spec, spec, "rev", "json").exit == 2);
  CHECK_CONTAINS(folder.read("a.pwl"), "theorem wrong");

  REQUIRE(export_to(folder.path("wrong.smt2"), spec, "wrong", "smt2").exit == 0);
  CHECK_CONTAINS(run_program("cvc5", {folder.path("wrong.smt2")}).out, "\nsat");
}

TEST_CASE("no export or verdict passes because it never meets the hypotheses") {
  const TempFolder folder;
  const std::string spec = folder.write("a.pwl", R"(
theorem from_16 (p : [int]) : len p >= 16 => inv p = p
theorem from_128 (p : [int]) : len p >= 128 => 7 * first p + 1000003 * last p != 123456789
theorem from_4096 (p : [int]) : len p >= 4096 => inv p = p
theorem never (x : int) (p : [int]) : x < x => inv p = p
)");
  const std::string out = folder.path("out.smt2");
  CHECK(export_to(out, spec, "never", "smt2").exit == 3);
  CHECK_CONTAINS(export_to(out, spec, "from_4096", "smt2").err, "would check nothing");
  REQUIRE(export_to(out, spec, "from_16", "smt2").exit == 0);
  CHECK(run_program("cvc5", {out}).out == "unsat\nunsat\nunsat\nunsat\nsat\n");

  const Outcome verdict =
      run_tiezip({"verify", spec, "--only", "from_128", "--accept", "checked", "--timeout", "120"});
  CHECK(verdict.exit == 3);
  CHECK_CONTAINS(verdict.out, "only of longer lists");
}

TEST_CASE("a stored certificate of version 1 is still accepted") {
  const Outcome outcome = run_tiezip({"check", source_path("tests/cli/certificates/version1.json")});
  CHECK(outcome.exit == 0);
  CHECK_CONTAINS(outcome.out, "cubescan_ok");
}

TEST_CASE("cvc5 confirms the claims that are generated for a function") {
  const TempFolder folder;
  const Outcome outcome =
      run_program("cvc5", {folder.write("sms.smt2", exported("library/paper.pwl", "sms", "smt2"))});
  CHECK(outcome.exit == 0);
  CHECK(outcome.out == "unsat\nunsat\nunsat\nunsat\n");
}

TEST_CASE("a paper has the definitions, the cases and a reason for each step") {
  const std::string markdown = exported("library/permutations.pwl", "rev_rev", "markdown");
  for (const char* part :
       {"rev (p | q) = rev q | rev p", "By induction", "Base.", "Step.", "{ definition of rev }", "{ IH }"})
    CHECK_CONTAINS(markdown, part);
  const std::string latex = exported("tests/specs/export.pwl", "λ_μ", "latex");
  CHECK_CONTAINS(latex, R"(\textsf{\ensuremath{\lambda}\_\ensuremath{\mu}})");
  CHECK_CONTAINS(latex, R"(\bowtie)");
  CHECK(std::ranges::all_of(latex, [](unsigned char c) { return c < 0x80; }));
  CHECK(std::ranges::count(latex, '{') == std::ranges::count(latex, '}'));
}

}  // namespace tiezip::test
