#include <random>

#include <nlohmann/json.hpp>

#include "prover/export/certificate.hpp"
#include "prover/export/certificate/tables.hpp"
#include "prover/export/coq.hpp"
#include "prover/kernel/binding.hpp"
#include "prover/refute/quick_test.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/terms/traversal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "workspace/specs.hpp"
#include "workspace/verifying/named_claim.hpp"

namespace tiezip::test {
namespace {

using nlohmann::json;

// Some theorems of a spec, proved in one store. All of them if no name is given.
struct Proved {
  explicit Proved(std::shared_ptr<const Spec> from, const std::set<std::string>& names = {})
      : spec(std::move(from)), prover(*spec) {
    for (const ast::Claim& claim : spec->file.claims) {
      if (claim.form != ast::Claim::Form::Theorem || (!names.empty() && !names.contains(claim.name)))
        continue;
      const std::optional<Theorem> theorem = prover.attempt(claim, budget).theorem;
      if (!theorem) throw std::runtime_error(claim.name + " is not proved");
      theorems.push_back(*theorem);
    }
  }

  std::shared_ptr<const Spec> spec;
  TheoremProver prover;
  Budget budget;
  std::vector<Theorem> theorems;
};

std::shared_ptr<const Spec> spec_at(const std::string& path) { return open_spec(source_path(path)); }

Outcome run_coq(const std::string& text) {
  const TempFolder folder;
  return run_program("coqc", {folder.write("Exported.v", text)});
}

CoqFile checked_by_coq(TermStore& store, std::span<const Theorem> theorems) {
  Budget budget;
  CoqFile file = to_coq(store, theorems, budget);
  std::string closed;
  for (const Theorem& theorem : theorems) {
    for (std::size_t i = 0; i < theorem.claims().size(); ++i) closed += "Closed under the global context\n";
  }
  const Outcome outcome = run_coq(file.text);
  INFO(outcome.err);
  CHECK(outcome.exit == 0);
  CHECK(outcome.out == closed);
  return file;
}

Proposition proposition_of(const certificate::Tables& tables, const json& rule) {
  Proposition proposition{.bound = tables.terms(rule["variables"]),
                          .left = tables.term(rule["left"]),
                          .right = tables.term(rule["right"])};
  for (const json& premise : rule["premises"])
    proposition.premises.push_back(proposition_of(tables, premise));
  return proposition;
}

// Whether the evaluator finds values for which one of its conclusions fails.
bool concludes_falsehood(const json& certificate) {
  TermStore store;
  const certificate::Tables tables(store, certificate);
  for (const json& conclusion : certificate["conclusions"]) {
    for (const json& claim : certificate["theorems"][conclusion.get<std::size_t>()]["claims"]) {
      const Proposition whole = proposition_of(tables, claim);
      Statement statement{.variables = whole.bound,
                          .hypotheses = whole.premises,
                          .goals = {{.left = whole.left, .right = whole.right}}};
      std::vector<Term> sides{whole.left, whole.right};
      for (const Proposition& premise : whole.premises)
        sides.insert(sides.end(), {premise.left, premise.right});
      std::ranges::copy_if(functions_of(sides), std::back_inserter(statement.functions),
                           &Function::is_opaque);
      Budget budget;
      if (quick_test(store, statement, budget) == TestOutcome::Failed) return true;
    }
  }
  return false;
}

// Changes a value into one that stands under the same key elsewhere, into its neighbour, or into nonsense; or
// drops it.
class Mutator {
 public:
  explicit Mutator(json original) : original_(std::move(original)) {
    survey(original_, json::json_pointer(), "");
  }

  json mutant() {
    json changed = original_;
    // Most of a certificate is proof, but a change to the tables is what makes its statement false.
    const bool is_in_tables = random_() % 3 > 0;
    const Place* place = &pick(places_);
    while (is_in_tables && place->first.to_string().find("/proofs") != std::string::npos)
      place = &pick(places_);
    json& value = changed[place->first];
    const auto how = random_() % 10;
    if (how == 0) {
      value =
          pick(std::vector<json>{nullptr, -1, 1e30, 32768, UINT64_MAX, "", json::array(), json::object()});
    } else if (value.is_array() && !value.empty() && how < 6) {
      std::swap(value.front(), value.back());
      if (how < 3) value.erase(0);
    } else if (value.is_number() && how < 5) {
      value = value.get<std::size_t>() + 2 * (how % 2) - 1;
    } else {
      value = pick(seen_[place->second]);
    }
    return changed;
  }

 private:
  using Place = std::pair<json::json_pointer, std::string>;

  template <class Item>
  const Item& pick(const std::vector<Item>& items) {
    return items[random_() % items.size()];
  }

  void survey(const json& value, const json::json_pointer& pointer, const std::string& key) {
    places_.emplace_back(pointer, key);
    seen_[key].push_back(value);
    if (!value.is_structured()) return;
    for (const auto& item : value.items())
      survey(item.value(), pointer / item.key(), value.is_array() ? key + "[]" : item.key());
  }

  json original_;
  std::vector<Place> places_;
  std::map<std::string, std::vector<json>> seen_;
  std::mt19937 random_{7};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat
};

}  // namespace

TEST_CASE("Coq checks the library's theorems with no premise") {
  const std::map<std::string, std::set<std::string>> chosen{{"paper", {}},
                                                            {"permutations", {}},
                                                            {"scans", {"fold_inv", "cubescan_ok", "lf_ok"}},
                                                            {"transforms", {}},
                                                            {"adders", {}}};
  for (const auto& [file, names] : chosen) {
    INFO(file);
    Proved proved(spec_at("library/" + file + ".pwl"), names);
    CHECK(checked_by_coq(proved.prover.store(), proved.theorems).premises.empty());
  }
}

TEST_CASE("Coq checks generated claims") {
  const auto spec = spec_at("library/paper.pwl");
  NamedClaim claim(*spec, "FFT'");
  std::vector<Theorem> theorems;
  Budget budget;
  for (const Statement& statement : claim.statements()) {
    if (const Attempt attempt = claim.attempt(statement, budget); attempt.theorem)
      theorems.push_back(*attempt.theorem);
  }
  REQUIRE(theorems.size() == 2);
  CHECK(checked_by_coq(claim.store(), theorems).premises.empty());
}

TEST_CASE("odd names, recursions and types reach Coq and come back from a certificate") {
  Proved proved(spec_at("tests/specs/export.pwl"));
  const CoqFile file = checked_by_coq(proved.prover.store(), proved.theorems);
  // Coq is told nothing of the order of rationals.
  REQUIRE(!file.premises.empty());
  CHECK_CONTAINS(file.premises[0], "rat_ge");
  CHECK_CONTAINS(file.text, "assumes the premise premise1");
  CHECK_CONTAINS(check_certificate(to_certificate(proved.theorems), proved.budget), "(255 : u8) * p");
}

TEST_CASE("a premise in Coq keeps the bounds of lengths and positions, without which it is false") {
  Proved proved(spec_from(R"(
theorem by_len (p : [rat]) : first p < first p + len p
theorem by_iota (p : [rat]) : p <= p + iota p
theorem by_last (p : [rat]) : first p + last (iota p) < first p + len p
)"));
  for (const Theorem& theorem : proved.theorems) {
    const CoqFile file = checked_by_coq(proved.prover.store(), {&theorem, 1});
    INFO(file.text.substr(file.text.find("Hypothesis premise1")));
    CHECK(file.premises.size() > 1);
    // Each is a bound, or a fact about scalars that assumes one.
    for (const std::string& premise : file.premises)
      CHECK(
          (contains(premise, "rat_len") || contains(premise, "rat_iota") || contains(premise, "= true -> ")));
  }
}

TEST_CASE("the definitions in Coq compute what the spec's do") {
  Proved proved(spec_at("library/paper.pwl"), {"sms_splits"});
  const std::string text = to_coq(proved.prover.store(), proved.theorems, proved.budget).text;
  CHECK_CONTAINS(text, "sms input = sms_bu (sms_td input)");
  CHECK_CONTAINS(run_coq(text + "Compute @sms 2 ((4, 1), (3, 7)).").out, "(57, 57, (57, 57))");
}

TEST_CASE("check accepts no mutant whose statement is false") {
  int accepted = 0;
  int rejected = 0;
  for (const auto& [file, name] : {std::pair("permutations", "rr_rl"),
                                   {"permutations", "inv_rev"},
                                   {"transforms", "wht_linear"},
                                   {"scans", "fold_inv"}}) {
    Proved proved(spec_at("library/" + std::string(file) + ".pwl"), {name});
    Mutator mutator(json::parse(to_certificate(proved.theorems)));
    for (int trial = 0; trial < 250; ++trial) {
      const json mutant = mutator.mutant();
      try {
        check_certificate(mutant.dump(), proved.budget);
      } catch (const Rejected&) {
        ++rejected;
        continue;
      } catch (const Error&) {
        continue;
      }
      ++accepted;
      INFO(name << ", mutant " << trial);
      REQUIRE(!concludes_falsehood(json::parse(mutant.dump())));
    }
  }
  CHECK(accepted > 50);
  CHECK(rejected > 500);
}

TEST_CASE("the judge of mutants sees a false statement, and check rejects it") {
  Proved proved(spec_at("library/permutations.pwl"), {"rev_rev"});
  json certificate = json::parse(to_certificate(proved.theorems));
  json& claim = certificate["theorems"].back()["claims"][0];
  claim["left"] = certificate["terms"][claim["left"].get<std::size_t>()]["operands"][0];
  CHECK(concludes_falsehood(certificate));
  CHECK_THROWS_AS(check_certificate(certificate.dump(), proved.budget), Rejected);
}

TEST_CASE("no name makes a checked statement read as another") {
  Proved proved(spec_from("same p = inv (inv p)\ntheorem t p : same p = p\n"));
  const auto report_with = [&](const std::string& name) {
    std::string text = to_certificate(proved.theorems);
    for (std::size_t at = 0; (at = text.find("\"same\"")) != std::string::npos;)
      text.replace(at, 6, json(name).dump());
    return check_certificate(text, proved.budget);
  };
  CHECK_CONTAINS(report_with("other"), " other p = p\n");
  for (const char* name :
       {"inv", "builtin_inv", "inv p = p --", "inv\n", "\x1b[2Kinv", "\u0456nv", "inv\u3164", "p"}) {
    const std::string report = report_with(name);
    INFO(report);
    for (const char* lie :
         {" inv p = p", " builtin_inv p = p", " \u0456nv p = p", "\u3164", "\x1b", " p p = p"})
      CHECK(!contains(report, lie));
  }
}

}  // namespace tiezip::test
