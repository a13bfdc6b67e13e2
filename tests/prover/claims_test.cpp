#include "prover/claims/claims.hpp"

#include <complex>
#include <limits>

#include <fmt/core.h>

#include "prover/claims/generated_claims.hpp"
#include "prover/claims/level_check.hpp"
#include "prover/export/smtlib.hpp"
#include "prover/guarantees/verified_factors.hpp"
#include "rewriter/base/error.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

using namespace tiezip;

namespace {

constexpr const char* kDefinitions = R"(
rev [x] = [x]
rev (p | q) = rev q | rev p
rr [x] = [x]
rr (p >< q) = rr q >< p
fold op [x] = x
fold op (p | q) = op (fold op p) (fold op q)
total p = fold (+) p
scan op [x] = [x]
scan op (p | q) = scan op p | op (last (scan op p)) (scan op q)
sorted [x] = true
sorted (p | q) = sorted p && sorted q && last p <= first q
compare p q = le p q >< ge p q
merge [x] [y] = compare [x] [y]
merge (r >< s) (u >< v) = compare (merge r v) (merge s u)
batcher [x] = [x]
batcher (p >< q) = merge (batcher p) (batcher q)
wht [x] = [x]
wht (p | q) = wht p + wht q | wht p - wht q
fft [x] = [x]
fft (p >< q) = v + twiddles w * w | v - twiddles w * w
  where v = fft p; w = fft q
value [b] = if b then 1 else 0
value (p | q) = value p + 2 ^ len p * value q
ripple c [a] [b] = ([xor (xor a b) c], a && b || a && c || b && c)
ripple c (p | q) (u | v) = (low | high, out)
  where (low, middle) = ripple c p u; (high, out) = ripple middle q v
square x = x * x
sum = HDF (|) id sum sum pi0 pi1 (+) (+)
sms = HDF (|) square sms sum ge le (+) (-)
both = CDF (><) square both inv (+) (-) (*) (-)
)";

const CheckLimits kLimits{.max_level = 3, .seconds = 120};

struct Posed {
  explicit Posed(const std::string& theorem)
      : spec(test::spec_from(kDefinitions + ("theorem t " + theorem))) {}

  Finding by_levels_alone() {
    Budget budget = kLimits.budget();
    Tester tester(store, statement, budget);
    return check_levels(store, statement, kLimits.max_level, tester, budget);
  }

  Finding by_all_means(const CheckLimits& limits = kLimits) const {
    TheoremProver prover(*spec);
    const Finding started = start_theorem(prover, spec->file.claims[0], limits);
    return started.verdict == Verdict::Unknown ? finish_theorem(*spec, spec->file.claims[0], started, limits)
                                               : started;
  }

  std::shared_ptr<const Spec> spec;
  TermStore store;
  Specialiser specialiser{*spec, store, Purpose::Proving};
  Statement statement = specialiser.statement(spec->file.claims[0]);
};

// Whether `goal` comes out true with the definitions in `given`, by the evaluator alone.
bool evaluates_true(const std::string& given, const std::string& goal) {
  const auto spec = test::spec_from(kDefinitions + given + "example " + goal);
  return check_example(*spec, spec->file.claims[0], kLimits).verdict == Verdict::Proved;
}

std::string as_definitions(const Counterexample& counterexample) {
  std::string text;
  for (const auto& entry : counterexample.values)
    text += (entry.is_definition ? "" : entry.name + " = ") + entry.value + "\n";
  return text;
}

std::string answers_of_cvc5(const std::string& script) {
  const test::Outcome outcome =
      test::run_program("cvc5", {"--lang=smt2", "--tlimit=60000"}, {.input = script});
  return outcome.out + outcome.err;
}

struct Factored {
  explicit Factored(const std::string& name)
      : function(specialiser.generic_function(name)), analysis(analyse(store, function)) {}

  std::shared_ptr<const Spec> spec = test::spec_from(kDefinitions);
  TermStore store;
  Specialiser specialiser{*spec, store, Purpose::Proving};
  Abstraction function;
  Analysis analysis;
  Budget budget;
};

}  // namespace

TEST_CASE("true theorems are checked level by level") {
  const std::string theorem =
      GENERATE("op p : associative op, commutative op => fold op (inv p) = fold op p",
               "op p : associative op, commutative op, idempotent op => fold op (p | rev p) = fold op p",
               "op e p : identity op e => op e (op p e) = rev (rev p)",
               "op (p : [(int, bool)]) : associative op => fold op (p >< p) = fold op (op p p)",
               "f op p : (forall x y, f (op x y) = op (f x) (f y)) => f (fold op p) = fold op (f p)",
               "f (p : [int]) : (forall x y, x <= y => f x <= f y + 0) => f (fold ge p) = fold ge (f p)",
               "f p : total (f (batcher p)) = total (f p)", "p : fold (*) (batcher p + 1) = fold (*) (p + 1)",
               "p q : sorted p, sorted q => sorted (merge p q)", "p : last (batcher p) = fold ge p",
               "p : abs (total p) <= total (abs p)", "(p : [bool]) : value p + value (not p) + 1 = 2 ^ len p",
               "(p : [complex]) : total (fft p * conj (fft p)) = len p * total (p * conj p)",
               "(p q : [u32]) : fold xor (xor p q) = xor (fold xor p) (fold xor q)",
               "(p : [rat]) : p != 0 => p / p = 1 + 0 * p", "(p : [f32]) : total (rev p) = total p",
               "(p : [int]) (q : [int]) : total p + total (rr q) = total (rev q) + total p");
  INFO(theorem);
  const Finding finding = Posed(theorem).by_levels_alone();
  CHECK(finding.verdict == Verdict::Checked);
  CHECK(finding.checked_to == kLimits.max_level);
}

TEST_CASE("the check by levels finds false theorems false, with no help from tests") {
  const std::string theorem = GENERATE(
      "p : rr (rev p) = rev (rr p)", "f p : total (f p) = total (f (p + 0 * first p + 1))",
      "p q : sorted p => sorted (merge p q)", "(p : [f32]) : sorted (batcher p)",
      "(p : [u8]) : total p >= first p", "(p : [rat]) : p / p = 1 + 0 * p",
      "(p : [bool]) : value p + value (rev p) < 2 ^ len p", "(p : [complex]) : conj (fft p) = fft (conj p)",
      "(p : [i32]) : first p * 31 + last p != 1234567 || first p - last p != 4121",
      "(p : [int]) (q : [int]) : len p <= 2 * len q", "p : total (ge p (rev p)) = total p");
  INFO(theorem);
  CHECK(Posed(theorem).by_levels_alone().verdict == Verdict::Refuted);
}

TEST_CASE("a counterexample has functions that meet the hypotheses") {
  const Finding finding = Posed("op p : associative op => fold op (inv p) = fold op p").by_all_means();
  REQUIRE(finding.counterexample);
  const std::string given = as_definitions(*finding.counterexample);
  INFO(given);
  CHECK_FALSE(evaluates_true(given, "fold op (inv p) = fold op p"));
  CHECK(evaluates_true(given, "len p = 4"));
  CHECK(evaluates_true(given + "r = rr p\n", "op (op p r) (rev p) = op p (op r (rev p))"));
}

TEST_CASE("a counterexample may need a function that no stock has") {
  const Finding finding = Posed(
                              "op e i p : associative op, identity op e, (forall x, op x (i x) = e) => op "
                              "(fold op p) (fold op (i p)) = e")
                              .by_all_means();
  REQUIRE(finding.counterexample);
  const std::string given = as_definitions(*finding.counterexample);
  INFO(given);
  CHECK_FALSE(evaluates_true(given, "op (fold op p) (fold op (i p)) = e"));
  CHECK(evaluates_true(given, "op p (i p) == e"));
}

TEST_CASE("the search for a counterexample goes past the level that is checked") {
  const Finding finding = Posed("p : len p < 1024 || first (rr p) == first p").by_all_means();
  REQUIRE(finding.counterexample);
  CHECK(evaluates_true(as_definitions(*finding.counterexample), "(len p, total p) = (1024, 1)"));
}

TEST_CASE("hypotheses that can never hold make a theorem vacuous") {
  const std::string hypotheses =
      GENERATE("len p == 3", "p < p", "total p > 0, total p < 0", "(forall y, f y > f y + 0)",
               "len p > 4, len p < 8", "rev (rev p) != p", "total (rev p) < total p");
  INFO(hypotheses);
  CHECK(Posed("f (p : [int]) : " + hypotheses + " => f (rev p) = p").by_all_means().verdict ==
        Verdict::Vacuous);
}

TEST_CASE("a float differs from itself if it is NaN, so that hypothesis can hold") {
  CHECK(Posed("(p : [f64]) : rev (rev p) != p => p == p").by_all_means().verdict == Verdict::Refuted);
}

TEST_CASE("only its own values meet a hypothesis about a partial function") {
  const std::string rest = " => down 3 + x - x = down 3\npartial down n = if n <= 0 then 0 else down (n - 1)";
  CHECK(Posed("x : down 3 = x, x = 0" + rest).by_all_means().verdict == Verdict::Proved);
  CHECK(Posed("x : down 3 = x, x = 1" + rest).by_all_means().verdict == Verdict::Unknown);
}

TEST_CASE("the parts of a tuple of lists are not the variables that have their names") {
  const std::string falsehood =
      GENERATE("(w : ([int], [int])) (w_1 : [int]) : fst w = w_1", "w_2 w : rev (snd w) = rev w_2",
               "input_1 : rev . fst = instead input_1\ninstead p w = rev (pi0 p (fst w))",
               "(w : (([int], [int]), int)) (w_1 : ([int], [int])) : fst w = w_1");
  INFO(falsehood);
  CHECK(Posed(falsehood).by_all_means().verdict == Verdict::Refuted);
}

TEST_CASE("no complex operator tells one NaN from another, as proofs take for granted") {
  const std::string type = GENERATE("c64", "c128");
  const std::string operation = GENERATE("sqrt", "exp", "log", "sin", "cos", "abs", "(/) 1", "(/) (1 - 1i)");
  const Type atom = type == "c64" ? Base::C64 : Base::C128;
  const auto spec = test::spec_from(fmt::format("f : {0} -> {0}\nf z = {0} ({1} z)\n", type, operation));
  TermStore store;
  Budget budget;
  const Abstraction function = Specialiser(*spec, store, Purpose::Proving).generic_function("f", {});
  const auto at = [&](double real, double imaginary) {
    const Value z = convert(Value::of(std::complex(real, imaginary)), Base::C128, atom);
    return Evaluator(store, budget).evaluate(function.body, {{function.parameters[0], z}});
  };
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const double infinity = std::numeric_limits<double>::infinity();
  for (const double other : {infinity, -infinity, 0.0, -0.0, 1.0}) {
    INFO(operation << " on " << type << " beside " << other);
    CHECK(same(at(other, nan), at(other, -nan), atom));
    CHECK(same(at(nan, other), at(-nan, other), atom));
  }
}

TEST_CASE("hypotheses that hold only at high levels do not make a theorem vacuous, or true") {
  CHECK(Posed("(p : [int]) : len p >= 256 => rev p = p").by_all_means().verdict == Verdict::Refuted);
  CHECK(Posed("(p : [int]) : len p >= 65536 => rev (rev p) = p").by_all_means().verdict == Verdict::Proved);
  CHECK(Posed("(p : [int]) : len p >= 65536 => rev p = p").by_all_means().verdict == Verdict::Unknown);
}

TEST_CASE("a claim that runs out of time is not checked to the end") {
  const Finding finding =
      Posed(
          "p : total (wht p * wht p * wht p) = total (wht (rev (rev p)) ^ 3) + 0 * total (batcher p) ^ len p")
          .by_all_means({.max_level = 40, .seconds = 0.0001});
  CHECK(finding.verdict != Verdict::Proved);
  CHECK(finding.checked_to < 40);
  CHECK(finding.is_cut_short);
}

TEST_CASE("the verdict on each mutant of a true theorem agrees with the evaluator") {
  const std::vector<std::string> goals{"rev (rev p) = p",
                                       "inv (rev p) = rev (inv p)",
                                       "total (rr p) = total p",
                                       "wht (p + q) = wht p + wht q",
                                       "rev (p >< q) = rev q >< rev p",
                                       "last (scan (+) p) = total p",
                                       "first (rr p) = last p",
                                       "fold ge (p | q) = ge (fold ge p) (fold ge q)"};
  const std::vector<std::vector<std::string>> kinds{
      {"rev", "rr", "inv", "wht", "id"}, {" p", " q"}, {"+", "-", "*"},
      {"first", "last", "total"},        {"><", "|"},  {"ge", "le"}};
  Dice dice;
  std::map<Verdict, int> counts;
  for (int round = 0; round < 40;) {
    std::string goal = dice.one_of(goals);
    const std::vector<std::string> kind = dice.one_of(kinds);
    const std::string word = dice.one_of(kind);
    const std::size_t place = goal.find(word, dice.below(goal.size()));
    if (place == std::string::npos) continue;
    ++round;
    goal.replace(place, word.size(), dice.one_of(kind));
    INFO(goal);
    const Finding finding = Posed("(p q : [int]) : len (p | q) > 0 => " + goal).by_all_means();
    ++counts[finding.verdict];
    if (finding.counterexample) {
      CHECK_FALSE(evaluates_true(as_definitions(*finding.counterexample), goal));
      continue;
    }
    std::string zeros = "[0]";
    for (int level = 0; level <= 5; ++level, zeros = fmt::format("({0} | {0})", zeros))
      CHECK(evaluates_true(
          fmt::format("p = (iota {0} + 3) ^ 3 % 101\nq = 50 - (iota {0} + 5) ^ 5 % 97\n", zeros), goal));
  }
  CHECK(counts[Verdict::Refuted] >= 10);
  CHECK(counts[Verdict::Proved] >= 5);
  CHECK(counts[Verdict::Unknown] == 0);
}

TEST_CASE("each kind of damaged factor is refuted") {
  const std::vector<std::function<void(Factors&)>> damages{
      [](Factors& f) { std::swap(f.down.members[0].g, f.down.members[0].h); },
      [](Factors& f) { std::swap(f.up.members[0].k, f.up.members[0].j); },
      [](Factors& f) { f.down.members[0].t = f.up.members[0].t; },
      [](Factors& f) { f.down.members[0].f0 = {}; },
      [](Factors& f) { f.up.members[0].f1 = {FamilyCall::Form::Inv}; },
      [](Factors& f) { f.down.members[0].split = other(f.down.members[0].split); },
      [](Factors& f) { f.up.members[0].split = f.up.members[0].join = other(f.up.members[0].join); },
      [](Factors& f) { f.up.root = {}; },
      [](Factors& f) { std::swap(f.down, f.up); },
      [](Factors& f) { f.homogeneous = f.down; },
      [](Factors& f) { (f.homogeneous ? *f.homogeneous : f.down).members[0].f0 = {FamilyCall::Form::Inv}; },
  };
  Factored sound(GENERATE("sms", "both"));
  CHECK_NOTHROW(verify_factors(sound.store, sound.analysis, sound.budget));
  for (std::size_t i = 0; i < damages.size(); ++i) {
    INFO("damage " << i);
    Analysis damaged = sound.analysis;
    damages[i](damaged.calls[0].factors);
    CHECK_THROWS_AS(verify_factors(sound.store, damaged, sound.budget), ClaimFailed);
    const auto claims = claims_of_factors(sound.store, sound.function, damaged.calls[0].factors);
    CHECK(std::ranges::any_of(claims, [&](const Statement& claim) {
      return check_generated(sound.store, claim, kLimits).verdict == Verdict::Refuted;
    }));
  }
}

TEST_CASE("factors that are right but take too many rounds are refused") {
  Factored whole("both");
  Factors& factors = whole.analysis.calls[0].factors;
  factors = {.down = whole.analysis.calls[0].family, .up = {.input = Base::Int, .output = Base::Int}};
  CHECK_THROWS_WITH(verify_factors(whole.store, whole.analysis, whole.budget),
                    "the claim `rounds` fails: `both` joins with another constructor than it splits with");
}

TEST_CASE("cvc5 confirms the SMT-LIB of true theorems, and not of false ones") {
  const auto answers = [](const std::string& theorem) {
    Posed posed(theorem);
    Budget budget;
    return answers_of_cvc5(to_smtlib(posed.store, {&posed.statement, 1}, budget));
  };
  const std::string theorem =
      GENERATE("assert and' é : rev (assert (and' | é)) = assert (rev é | rev and')",
               "p : wht (wht p) = len p * p", "op p : associative op => last (scan op p) = fold op p",
               "(p q : [complex]) : fft (p - q) = fft p - fft q",
               "(p : [bool]) : value p + value (not p) + 1 = 2 ^ len p",
               "(p : [i8]) : total (int p) = total (int (rev p)) + 0 * total (iota p)",
               "(p q : [bool]) : value (fst (ripple false p q)) = (value p + value q) % 2 ^ len p",
               "(p : [f64]) : rev (p * 0.1) = rev p * 0.1", "(p : [mod17]) : total (rr p) = total p");
  INFO(theorem);
  CHECK(answers(theorem) == "unsat\nunsat\nunsat\nunsat\n");
}

TEST_CASE("cvc5 confirms the SMT-LIB of factors, and finds a damaged one false") {
  Factored factored("fft");
  Factors factors = factored.analysis.calls[0].factors;
  const auto answers = [&] {
    return answers_of_cvc5(to_smtlib(
        factored.store, claims_of_factors(factored.store, factored.function, factors), factored.budget));
  };
  CHECK(answers() == "unsat\nunsat\nunsat\nunsat\nunsat\nunsat\nunsat\nunsat\n");
  std::swap(factors.up.members[0].k, factors.up.members[0].j);
  CHECK(answers().starts_with("unsat\nsat\nsat\nsat\n"));
}
