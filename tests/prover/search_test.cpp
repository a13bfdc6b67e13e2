#include <random>

#include "prover/claims/generated_claims.hpp"
#include "prover/refute/quick_test.hpp"
#include "prover/search/prove.hpp"
#include "prover/search/transport.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/terms/print.hpp"
#include "rewriter/terms/traversal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/random_family.hpp"
#include "workspace/specs.hpp"

using namespace tiezip;

namespace {

struct File {
  explicit File(std::shared_ptr<const Spec> spec) : spec(std::move(spec)) {}
  explicit File(const std::string& path) : File(open_spec(test::source_path(path))) {}

  std::shared_ptr<const Spec> spec;
  TermStore store;
  Specialiser specialiser{*spec, store, Purpose::Proving};
  Budget budget;

  std::vector<Statement> theorems() {
    std::vector<Statement> statements;
    for (const ast::Claim& claim : spec->file.claims) {
      if (claim.form == ast::Claim::Form::Theorem) statements.push_back(specialiser.statement(claim));
    }
    return statements;
  }
  Attempt attempt(const Statement& statement, std::span<const Theorem> lemmas = {}, const Hints& hints = {}) {
    return prove(store, statement, lemmas, hints, budget);
  }

  std::set<std::string> unproved() {
    std::set<std::string> names;
    for (const Statement& statement : theorems()) {
      const Attempt made = attempt(statement);
      CHECK_FALSE(contains(made.stuck.reason, "kernel rejects"));
      if (!made.theorem) names.insert(statement.name);
    }
    return names;
  }

  void check_all_proved() {
    const std::set<std::string> names = unproved();
    CAPTURE(names);
    CHECK(names.empty());
  }
};

// The term with one subterm changed to another of its type.
Term mutant_of(TermStore& store, Term term, std::mt19937& random) {
  const std::vector<Term> parts = subterms(term);
  const Term part = parts[random() % parts.size()];
  std::vector<Term> others;
  std::ranges::copy_if(parts, std::back_inserter(others),
                       [&](Term other) { return other != part && other.type() == part.type(); });
  if (part.type().is_list()) others.push_back(store.primitive(Kind::Inv, part));
  if (part.is(Kind::Join)) others.push_back(store.join(other(part.constructor()), part[0], part[1]));
  return others.empty() ? term : substitute(store, term, {{part, others[random() % others.size()]}});
}

}  // namespace

TEST_CASE("the library's laws need no hint and no lemma") {
  const std::string name = GENERATE("paper", "permutations", "scans", "transforms");
  File("library/" + name + ".pwl").check_all_proved();
}

TEST_CASE("earlier theorems do not cost a later one its proof") {
  File file("library/scans.pwl");
  std::vector<Theorem> lemmas;
  for (const Statement& statement : file.theorems()) {
    const auto theorem = file.attempt(statement, lemmas).theorem;
    INFO(statement.name);
    REQUIRE(theorem);
    lemmas.push_back(*theorem);
  }
}

TEST_CASE("sorting networks and adders") {
  const auto [file, name] = GENERATE(table<std::string, std::string>({{"sorting", "bimerge_keeps"},
                                                                      {"sorting", "batcher_keeps"},
                                                                      {"sorting", "bitonic_sorts_16"},
                                                                      {"sorting", "batcher_sorts_16"},
                                                                      {"adders", "select_is_ripple"},
                                                                      {"adders", "ripple_adds"}}));
  File library("library/" + file + ".pwl");
  const std::vector<Statement> all = library.theorems();
  const auto statement = std::ranges::find(all, name, &Statement::name);
  REQUIRE(statement != all.end());
  INFO(name);
  CHECK(library.attempt(*statement).theorem);
}

TEST_CASE("theorems from other fields are proved unaided") {
  File("tests/specs/trial_true.pwl").check_all_proved();
}

TEST_CASE("so are most of a harder set") {
  const std::set<std::string> beyond{"bump_adds", "geometric"};
  CHECK(std::ranges::includes(beyond, File("tests/specs/second_trial_true.pwl").unproved()));
}

TEST_CASE("no false theorem is proved") {
  File file("tests/specs/" + std::string(GENERATE("false", "trial_false")) + ".pwl");
  CHECK(file.unproved().size() == file.theorems().size());
}

TEST_CASE("a mutant of a theorem is proved only if the evaluator agrees") {
  File file(GENERATE(as<std::string>(), "library/permutations.pwl", "tests/specs/trial_true.pwl"));
  std::mt19937 random(7);
  int false_ones = 0;
  for (Statement statement : file.theorems()) {
    const auto original = file.attempt(statement, {}, {.conjectures = false}).theorem;
    statement.goals[0].left = mutant_of(file.store, statement.goals[0].left, random);
    if (quick_test(file.store, statement, file.budget) != TestOutcome::Failed) continue;
    ++false_ones;
    INFO(to_source(statement.goals[0].left));
    CHECK_FALSE(file.attempt(statement).theorem);
    if (original)
      CHECK_THROWS_AS(ProofKernel(file.store, file.budget)
                          .certify("mutant", claims_of(file.store, statement), original->proofs()),
                      Rejected);
  }
  CHECK(false_ones >= 5);
}

TEST_CASE("the factors of random families are proved for every level") {
  const test::RandomFamily family = test::random_family(GENERATE(range(1, 61)));
  INFO(family.source);
  File file(test::spec_from(family.source));
  for (const TemplateCall& call :
       analyse(file.store, file.specialiser.function(family.function, parse_scalar_type(family.type)))
           .calls) {
    for (const Statement& claim : claims_of_factors(file.store, call.whole, call.factors)) {
      const Attempt made = file.attempt(claim);
      INFO(claim.name << ": "
                      << (made.theorem ? ""
                                       : made.stuck.reason + ": " + to_source(made.stuck.goal.left) + " = " +
                                             to_source(made.stuck.goal.right)));
      CHECK(made.theorem);
    }
  }
}

TEST_CASE("hints steer the search, and a failure shows the stuck case") {
  File file(
      test::spec_from("import \"permutations.pwl\"\ntheorem zips p q : rev (p >< q) = rev q >< rev "
                      "p\ntheorem commutes list : inv (rev list) = rev (inv list)\n"));
  const std::vector<Statement> all = file.theorems();
  const Attempt alone = file.attempt(all[1], {}, {.conjectures = false});
  REQUIRE_FALSE(alone.theorem);
  CHECK(to_source(alone.stuck.goal.right) == "rev (inv list0 >< inv list1)");

  const std::array lemmas{*file.attempt(all[0]).theorem};
  const Attempt helped = file.attempt(
      all[1], lemmas, {.induct_on = "list", .constructor = Constructor::Zip, .conjectures = false});
  REQUIRE(helped.theorem);
  CHECK(helped.theorem->foundations().lemmas == std::set<std::string>{"zips"});
  CHECK_FALSE(
      file.attempt(all[1], lemmas, {.lemmas = std::vector<std::string>(), .conjectures = false}).theorem);
  CHECK_FALSE(file.attempt(all[1], lemmas, {.induction = false}).theorem);
}

TEST_CASE("a conditional lemma serves a theorem that has its hypotheses") {
  File file(test::spec_from(R"(
total [x]     = x
total (p | q) = total p + total q
theorem grows (p q : [int]) : p <= q => total p <= total q
theorem magnitude (p : [int]) : total p <= total (abs p)
theorem backwards (p : [int]) : total (abs p) <= total p
)"));
  const std::vector<Statement> all = file.theorems();
  const auto grows = file.attempt(all[0]).theorem;
  REQUIRE(grows);
  CHECK(file.attempt(all[1], {&*grows, 1}, {.induction = false}).theorem);
  CHECK_FALSE(file.attempt(all[2], {&*grows, 1}).theorem);
}

TEST_CASE("a theorem about any operator carries over to those that obey its laws") {
  File file(test::spec_from(R"(
import "scans.pwl"
after (a, b) (c, d) = (a * c, b * c + d)
theorem general op e p : associative op, identity op e => lf op e p = scan op p
theorem sums (p : [int]) : lf (+) 0 p = scan (+) p
theorem affine (p : [(int, int)]) : lf after (1, 0) p = scan after p
theorem differences (p : [int]) : lf (-) 0 p = scan (-) p
theorem rounded (p : [f64]) : lf (+) 0 p = scan (+) p
theorem wrong_identity (p : [int]) : lf (+) 1 p = scan (+) p
)"));
  const std::vector<Statement> all = file.theorems();
  const Theorem general = *file.attempt(all[0]).theorem;
  const auto follows = [&](const Statement& special) {
    const std::array sides{special.goals[0].left, special.goals[0].right};
    const std::vector<Theorem> lemmas = instances_for(file.store, general, sides, file.budget);
    return file.attempt(special, lemmas, {.induction = false}).theorem.has_value();
  };
  CHECK(follows(all[1]));
  CHECK(follows(all[2]));
  for (const Statement& falsehood : std::span(all).subspan(3)) CHECK_FALSE(follows(falsehood));
}

TEST_CASE("results that are longer or shorter than their arguments") {
  File file(test::spec_from(R"(
total [x]     = x
total (p | q) = total p + total q
evens (p >< q) = p
double [x]     = [x, x]
double (p | q) = double p | double q
theorem undoes p : evens (double p) = p
theorem doubles (p : [int]) : total (double p) = 2 * total p
)"));
  file.check_all_proved();
}
