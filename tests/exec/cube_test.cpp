#include "exec/cube/cube.hpp"

#include "exec/data/input.hpp"
#include "exec/plan/cost.hpp"
#include "exec/plan/lower.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/templates/cost.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/random_family.hpp"

namespace tiezip {
namespace {

const std::string kPaper = "import \"paper.pwl\"\n";

// A function of one list, with its verified factors.
class Subject {
 public:
  Subject(const std::string& source, const std::string& function, const std::string& type)
      : spec_(test::spec_from(source)),
        specialiser_(*spec_, store_, Purpose::Running),
        function_(specialiser_.function(function, parse_scalar_type(type))),
        factors_(verify_factors(store_, analyse(store_, function_), budget_)) {}

  Plan plan(int level) { return lower(store_, factors_, level); }

  Series input(int level) const {
    return random_input(level, 7, 0)->read(function_.parameters[0].type().element(), no_progress);
  }

  // Holds the cube, and the factors on the evaluator, to the user's clauses.
  void check_agreement(int level) {
    const Series data = input(level);
    const Value expected = evaluate(function_.body, data);
    Term factored = function_.parameters[0];
    for (const Family& phase : phases_of(factors_.analysis().calls.at(0).factors))
      factored = apply_family(store_, phase, factored);
    CHECK(same(evaluate(factored, data), expected, function_.body.type()));
    const Plan lowered = plan(level);
    for (const int threads : {1, 2, 3}) {
      CAPTURE(level, threads);
      const CubeRun run = run_on_cube(lowered, data.columns, {.threads = threads});
      CHECK(same(list_of(function_.body.type().element(), run.outputs), expected, function_.body.type()));
      CHECK(run.rounds == cost_of(lowered).rounds);
      CHECK(run.messages == cost_of(lowered).messages);
    }
  }

 private:
  static Value list_of(Type element, std::span<const Column> columns) {
    std::vector<Value> items(columns[0].size());
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = element_at(element, columns, i);
    return Value::of_items(std::move(items));
  }

  Value evaluate(Term term, const Series& data) {
    return Evaluator(store_, budget_)
        .evaluate(term, {{function_.parameters[0], list_of(data.element, data.columns)}});
  }

  std::shared_ptr<const Spec> spec_;
  TermStore store_;
  Budget budget_;
  Specialiser specialiser_;
  Abstraction function_;
  VerifiedFactors factors_;
};

TEST_CASE("each function of the paper keeps to its rounds") {
  struct Row {
    const char* function;
    const char* type;
    int per_level;
    int inversions;
  };
  for (const Row& row : {Row{"rev", "i64", 1, 0}, Row{"rr", "i64", 1, 0}, Row{"max", "i64", 1, 0},
                         Row{"sum", "i64", 1, 0}, Row{"sms", "int", 2, 0}, Row{"fft", "c128", 1, 1},
                         Row{"ls", "i64", 2, 0}, Row{"FFT'", "c128", 2, 1}}) {
    Subject subject(kPaper, row.function, row.type);
    for (int n = 0; n <= 9; ++n) {
      CAPTURE(row.function, n);
      const auto rounds = static_cast<int>(run_on_cube(subject.plan(n), subject.input(n).columns).rounds);
      CHECK(rounds <= row.per_level * n + row.inversions * 2 * (n / 2));
      CHECK((rounds > 0 || n < 2));
    }
  }
}

TEST_CASE("a node sends only what its partner reads") {
  Subject subject("f = HDF (|) id id id pi0 (+) pi0 pi1", "f", "i32");
  std::vector<Message> sent;
  const auto trace = [&](std::uint64_t /*round*/, std::span<const Message> messages) {
    sent.insert(sent.end(), messages.begin(), messages.end());
  };
  run_on_cube(subject.plan(3), subject.input(3).columns, {.trace = trace});
  REQUIRE(sent.size() == 4);
  for (const Message& message : sent) CHECK(message.to == message.from + 4);
}

TEST_CASE("a run past its rounds or its bound fails") {
  Subject subject(kPaper, "sms", "int");
  for (int Guarantee::* limit : {&Guarantee::rounds, &Guarantee::bound}) {
    Plan plan = subject.plan(3);
    (*plan.guarantee).*limit = 5;
    CHECK_THROWS_AS(run_on_cube(plan, subject.input(3).columns), ClaimFailed);
  }
}

TEST_CASE("a plan shares its procedures, and fuses a chain") {
  const Plan plan = Subject(kPaper, "rev . square . sum", "i64").plan(40);
  CHECK(plan.main.operations.size() == 1);
  CHECK(plan.procedures.size() <= 2 * 40);
  CHECK(cost_of(plan).messages == (std::uint64_t{80} << 40));
}

TEST_CASE("an error on one thread ends the run", "[threads]") {
  Subject subject("f x = 2 ^ (x * x * 1000000)", "f", "int");
  Series data = Series::of_size(Base::Int, 1 << 15, 1);
  data.set(20000, Value::of(Integer(1000)));
  CHECK_THROWS_AS(run_on_cube(subject.plan(15), data.columns, {.threads = 3}), Error);
}

TEST_CASE("threads share big integers", "[threads]") {
  Subject("huge x = x * 10 ^ 30\nf = HDF (><) huge f f pi1 pi1 (+) (-)", "f", "int").check_agreement(14);
}

TEST_CASE("evaluator, factors and cube agree on random families") {
  for (std::uint64_t seed = 0; seed < 80; ++seed) {
    const test::RandomFamily family = test::random_family(seed);
    INFO(family.source);
    Subject subject(family.source, family.function, family.type);
    for (int level = 0; level <= 6; ++level) subject.check_agreement(level);
  }
}

TEST_CASE("they agree on lists long enough to keep three threads at work", "[threads][heavy]") {
  for (std::uint64_t seed = 100; seed < 108; ++seed) {
    const test::RandomFamily family = test::random_family(seed);
    INFO(family.source);
    Subject(family.source, family.function, family.type).check_agreement(15);
  }
}

}  // namespace
}  // namespace tiezip
