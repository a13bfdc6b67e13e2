#include <regex>

#include "prover/blocks/block_text.hpp"
#include "prover/claims/theorem_prover.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/files.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/modules/loader.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "workspace/derive_claim.hpp"

namespace tiezip {
namespace {

constexpr const char* kRev = "rev [x] = [x]\nrev (p | q) = rev q | rev p\n";
constexpr const char* kTotal = "total [x] = x\ntotal (p | q) = total p + total q\n";

// Where the last theorem's proof is stuck; empty if it is proved.
std::string stuck_in(const std::string& text) {
  const auto spec = test::spec_from(text);
  TheoremProver prover(*spec);
  Budget budget;
  const Attempt& attempt = prover.attempt(spec->file.claims.back(), budget);
  return attempt.theorem ? "" : stuck_text(prover.store(), attempt.stuck);
}

// The spec with each theorem's own block, if any, replaced by the derived one.
std::string with_derived_blocks(const Spec& spec) {
  const std::string& text = spec.source->text();
  std::string result;
  std::size_t copied = 0;
  for (const ast::Claim& claim : spec.file.claims) {
    if (claim.form != ast::Claim::Form::Theorem) continue;
    Budget budget;
    const Derivation derivation = derive_claim(spec, claim.name, budget).value_or(Derivation{});
    CAPTURE(claim.name, derivation.unproved);
    CHECK(derivation.blocks.starts_with("proof\n"));
    result += text.substr(copied, claim.proposition.span.end - copied) + "\n" + derivation.blocks;
    copied = claim.span.end;
  }
  return result + text.substr(copied);
}

void check_round_trip(const Spec& original) {
  const auto spec = test::spec_from(with_derived_blocks(original));
  TheoremProver prover(*spec);
  for (const ast::Claim& claim : spec->file.claims) {
    if (!claim.proof) continue;
    Budget budget;
    const Attempt& attempt = prover.attempt(claim, budget);
    CAPTURE(claim.span.text(), attempt.stuck.reason);
    CHECK(attempt.theorem);
  }
}

void check_proves(const std::string& text) {
  CAPTURE(text);
  const std::string stuck = stuck_in(text);
  CAPTURE(stuck);
  REQUIRE(stuck.empty());
  check_round_trip(*test::spec_from(text));
}

constexpr const char* kRevRev = R"(rev [x] = [x]
rev (p | q) = rev q | rev p
theorem rev_rev p : rev (rev p) = p
proof
  induct p
  base p = [x]
      rev (rev [x])
    = [x]                        by rev
  step p = u | v
      rev (rev (u | v))
    = rev (rev v | rev u)        by definition of rev
    = rev (rev u) | rev (rev v)  by rev
    = u | v                      by IH
)";

std::string changed(std::string text, const std::string& from, const std::string& to) {
  REQUIRE(contains(text, from));
  return text.replace(text.find(from), from.size(), to);
}

TEST_CASE("a calculation proves its theorem, however it is laid out") {
  check_proves(kRevRev);
  const std::size_t start = std::string(kRevRev).find("proof");
  const std::string indented =
      std::regex_replace(std::string(kRevRev).substr(start - 1), std::regex("\n"), "\n  ");
  CHECK(stuck_in(std::string(kRevRev).substr(0, start - 1) + indented).empty());
  CHECK(stuck_in(std::regex_replace(kRevRev, std::regex("\n"), " -- note\r\n")).empty());
  CHECK(stuck_in(changed(kRevRev, "rev (rev u) | rev (rev v)  by", "rev (rev u)\n | rev (rev v)\n by"))
            .empty());
  CHECK(stuck_in(changed(kRevRev, "rev (rev [x])\n    = [x]   ", "⟨x⟩ = rev (rev ⟨x⟩)")).empty());
}

TEST_CASE("a wrong step leaves a true theorem unproved, and is named by its line") {
  const auto [from, to, report] = GENERATE(table<std::string, std::string, std::string>({
      {"by IH", "by rev", "line 13: this step does not follow by rev\nrev (rev u) | rev (rev v) = u | v"},
      {"= rev (rev v | rev u)", "= rev (rev u | rev v)", "line 11: this step does not follow"},
      {"by IH", "by HI", "line 13: `HI` is no function"},
      {"by IH", "by rev_rev", "line 13: `rev_rev` is no function"},
      {"[x]                        by rev", "[x] by IH", "line 8: `IH` is no function"},
      {"= u | v  ", "= u", "line 13: this line has the type [a]^n"},
      {"= u | v  ", "= (u, v)", "line 13: type mismatch"},
      {"= u | v  ", "= u | w", "line 13: `w` is not defined"},
      {"      rev (rev (u | v))", "      rev (u | v)", "line 10: a calculation starts from one side"},
      {"base p = [x]", "base p = x | y", "line 6: `p`, of the type [a]^0, cannot be written"},
      {"step p = u | v", "step p = u | u", "line 9: two variables are named u"},
      {"base p = [x]", "case true", "line 6: there is no case `true` here"},
      {"induct p", "induct q", "line 5: `q` is no variable"},
      {"induct p", "cases p", "line 13: `IH` is no function"},
      {"by IH\n", "by IH\n    auto\n", "line 14: nothing is left"},
  }));
  CHECK_CONTAINS(stuck_in(changed(kRevRev, from, to)), report);
}

TEST_CASE("an unfinished block proves nothing, but a case may be left to the prover") {
  const std::string last = "    = u | v                      by IH\n";
  CHECK_CONTAINS(stuck_in(changed(kRevRev, last, "")), "line 12: the calculation stops short");
  CHECK_CONTAINS(stuck_in(changed(kRevRev, last, "    unfinished\n")), "given IH : ");
  CHECK_CONTAINS(stuck_in(std::string(kRevRev).substr(0, std::string(kRevRev).find("  induct"))),
                 "line 4: the proof is unfinished");
  CHECK(stuck_in(changed(kRevRev, last, "    auto\n")).empty());
  CHECK(stuck_in(std::string(kRevRev).substr(0, std::string(kRevRev).find("  step"))).empty());
}

TEST_CASE("hints steer the search") {
  const std::string theorem = std::string(kRev) + "theorem t p q : rev (p >< q) = rev q >< rev p\n";
  check_proves(theorem + "proof induct p by tie");
  check_proves(theorem +
               "theorem u p : inv (rev p) = rev (inv p)\nproof\n  using t\n  induct on p by (><)\n");
  CHECK_CONTAINS(stuck_in(theorem + "proof using nothing"), "line 4: `nothing` is no fact");
  CHECK_CONTAINS(stuck_in(theorem + "proof generalise k"), "line 4: `k` is no variable");
}

TEST_CASE("a block cannot prove a falsehood") {
  const std::string block =
      GENERATE("  induct p\n  step p = u | v\n    rev (u | v) = u | v by IH, rev\n",
               "  induct p\n  base p = [x]\n    auto\n  step\n    rev p = p by IH\n",
               "  induct p\n  step\n    use IH with p = p as same\n    rev p = p by same\n",
               "  have same q : rev q = q\n  rev p = p by same\n",
               "  have same : false => rev p = p\n  rev p = p by same\n",
               "  lemma same q : rev q = q\n    rev q = q by same\n  rev p = p by same\n",
               "  rev p = p by wrong\n", "  rev p = p by algebra, evaluation, simplification\n",
               "  rev p = p by solver\n", "  rev p = p by auto\n", "  congruence\n", "  split p = [x]\n");
  CAPTURE(block);
  CHECK_CONTAINS(
      stuck_in(std::string(kRev) + "theorem wrong p : rev p = p\ntheorem t p : rev p = p\nproof\n" + block),
      "line ");
}

TEST_CASE("terms of a block mean the goal's own functions, types and levels") {
  check_proves(R"(
fold op [x] = x
fold op (p | q) = op (fold op p) (fold op q)
theorem t op p q : commutative op => fold op (p | q) = fold op (q | p)
proof
    fold op (p | q)
  = op (fold op p) (fold op q)  by fold
  = fold op (q | p)             by H1, fold
)");
}

TEST_CASE("lemmas, case splits and the solver serve a calculation") {
  check_proves(std::string(kTotal) + R"(
theorem t (p : [u8]) : total (p + 255) = total p - len p
proof
  lemma zip r s : total (r >< s) = total r + total s
  induct p
  step p = u >< v
    have shorter (r : [u8]^u) : total (255 + r) = total r - len v
      total (255 + r) = total r - len r by IH, algebra
      total ((u >< v) + 255)
    = total (u + 255) + total (v + 255)  by scalars, zip
    = total u + total v - 2 * len u      by shorter, algebra
    = total (u >< v) - len (u | u)       by zip, len
)");
  check_proves(R"(
theorem t x y : 0 < x && x < y => abs (x - y) = (if x < y then y - x else x)
proof
  decompose H1
  cases x < y as less
  case true
      abs (x - y)
    = y - x                       by solver, H1.2
    = if x < y then y - x else x  by less
  case false
    solver less, H1.2
)");
  check_proves(std::string(kTotal) + R"(
theorem positive p : 0 < p => 0 < total p
theorem t p : (0 < total (p * p + 1)) && total [1, 2] == 3
proof
  congruence
  case 1
    0 < total (p * p + 1) = true by positive
  case 2
    total [1, 2] == 3 = true by evaluation
)");
  check_proves(
      "plus x y = y + x\ntheorem t : identity plus 0\nproof\n  case 2\n    plus x 0 = x by plus, algebra\n");
}

TEST_CASE("a theorem about any operator is a reason for a step about one") {
  check_proves(R"(import "scans.pwl"
theorem t (p : [int]) : last (lf (+) 0 (inv p)) = fold (+) p
proof
    last (lf (+) 0 (inv p))
  = last (scan (+) (inv p))  by lf_ok
  = fold (+) (inv p)         by scan_last
  = fold (+) p               by fold_inv
)");
}

TEST_CASE("a block that cannot be read is an error with its place") {
  const auto [from, to, message, line] = GENERATE(table<std::string, std::string, std::string, std::size_t>({
      {" by IH", "", "gives no reason", 13},
      {"induct p", "induction p", "neither a calculation nor a move", 5},
      {"induct p", "induct p by +", "expected a constructor", 5},
      {"step p", "base p", "stands twice", 9},
      {"step p =", "case p =", "expected true, false or a number", 9},
      {"proof", "f x = x\nproof", "belongs to no theorem", 5},
  }));
  try {
    test::spec_from(changed(kRevRev, from, to));
    FAIL("it was read: " << to);
  } catch (const Error& error) {
    CHECK_CONTAINS(error.what(), message);
    CHECK(error.location()->line == line);
  }
}

TEST_CASE("the proofs of the sorts fail for damaged networks") {
  const auto [from, to, theorem] = GENERATE(table<std::string, std::string, std::string>({
      {"(merge r v) (merge s u)", "(merge r u) (merge s v)", "batcher_sorts"},
      {"bitonic p | rev (bitonic q)", "bitonic p | bitonic q", "bitonic_sorts"},
  }));
  const std::string text =
      changed(read_file(test::source_path("library/sorting.pwl"), limits::kSourceBytes), from, to);
  CHECK_FALSE(stuck_in(text.substr(0, text.find("\n\n", text.find("theorem " + theorem + " ")))).empty());
}

TEST_CASE("derived blocks keep the types, levels and names of their goals") {
  check_round_trip(
      *SpecLoader(test::source_path("library")).load(test::source_path("tests/specs/derived.pwl")));
}

TEST_CASE("each theorem of the library is derived as a block that proves it", "[heavy]") {
  for (const auto& file : std::filesystem::directory_iterator(test::source_path("library"))) {
    if (file.path().extension() != ".pwl") continue;
    CAPTURE(file.path());
    check_round_trip(*SpecLoader(test::source_path("library")).load(file.path()));
  }
}

}  // namespace
}  // namespace tiezip
