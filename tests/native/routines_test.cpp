#include "tests/native/support.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/plans.hpp"
#include "tests/support/random_general.hpp"
#include "tests/support/random_plan.hpp"
#include "workspace/specs.hpp"

namespace tiezip::test {
namespace {

void check(const PlanTrial& trial, const NativeOptions& options) {
  CAPTURE(trial.plan.level, options.vector_bytes, options.cache_bytes);
  NativeKernel kernel(trial.plan, options);
  for (const int threads : {1, 3}) {
    CAPTURE(threads);
    std::vector<Column> outputs = columns_for(trial.plan, trial.plan.main.outputs);
    REQUIRE(kernel.run(trial.inputs, outputs, threads) == NativeOutcome::Done);
    CHECK(are_same(outputs, trial.expected));
  }
}

// Small caches make short lists go depth first.
NativeOptions options_for(std::size_t seed) {
  return {.vector_bytes = 16 << seed % 3, .cache_bytes = 256 << seed % 7};
}

void check_random_routines(std::uint64_t first, std::uint64_t end) {
  for (std::uint64_t seed = first; seed < end; ++seed) {
    CAPTURE(seed);
    check_against_cube(random_plan(static_cast<int>(seed % 8), seed), options_for(seed));
  }
}

void check_random_functions(std::uint64_t first, std::uint64_t end) {
  for (std::uint64_t seed = first; seed < end; ++seed) {
    const RandomGeneral random = random_general(seed);
    CAPTURE(seed, random.source);
    check(plan_trial(*spec_from(random.source), "main", random.type, static_cast<int>(seed % 8), seed,
                     seed % 3 != 0),
          options_for(seed));
  }
}

PlanTrial trial_of(const Spec& spec, const std::string& function, const std::string& type, int level) {
  return plan_trial(spec, function, type, level, 0, true);
}

std::shared_ptr<const Spec> samples() { return open_spec(source_path("tests/exec/specs/general.pwl")); }

}  // namespace

TEST_CASE("random routines give the cube's values", "[routines]") { check_random_routines(0, 6); }

TEST_CASE("random general functions give the evaluator's values natively", "[routines]") {
  check_random_functions(2, 8);
}

TEST_CASE("many more random routines give the cube's values", "[.many-routines]") {
  check_random_routines(6, 100);
}

TEST_CASE("many more random functions give the evaluator's values", "[.many-functions]") {
  check_random_functions(8, 95);  // the ints of seed 95 outgrow 64 bits
}

TEST_CASE("the sample functions give the evaluator's values natively", "[.many-samples]") {
  const auto spec = samples();
  std::size_t seed = 0;
  for (const char* function : {"haar",     "legall", "unlegall", "pyramid",   "place",        "ranks",
                               "descend",  "argmax", "heavier",  "ascending", "merge_sorted", "by_key",
                               "median",   "add",    "at_three", "gray_code", "thue",         "zeta",
                               "disjoint", "cyclic", "spread",   "segmented", "twice_over",   "backwards"}) {
    CAPTURE(function);
    check(trial_of(*spec, function,
                   function == std::string("add")    ? ""
                   : function == std::string("haar") ? "f32"
                                                     : "i32",
                   9),
          options_for(seed++));
  }
  for (const char* function : {"padded", "dft"}) check(trial_of(*spec, function, "c128", 6), {});
}

TEST_CASE("long recursions give the evaluator's values on any number of threads", "[routines]") {
  const auto spec = samples();
  check(trial_of(*spec, "lf (+) 0", "f32", 16), {});
  check(trial_of(*spec, "scan (+)", "int", 15), {.vector_bytes = 32});
  check(trial_of(*spec, "batcher", "i32", 10), {.cache_bytes = 1024});
  check(trial_of(*spec, "karatsuba", "i64", 9), {.vector_bytes = 16});
  check(trial_of(*spec, "dft", "mod998244353", 7), {.cache_bytes = 4096});
  check(plan_trial(*spec_from("import \"adders.pwl\""), "select true", "", 9), {});
}

TEST_CASE("an int that overflows in one call of a batch is reported", "[routines]") {
  PlanTrial trial = trial_of(*samples(), "total", "int", 12);
  NativeKernel kernel(trial.plan);
  for (const std::size_t index : {3000, 3001})
    trial.inputs[0].set(index, Value::of(shift_left(Integer(1), 62)));
  CHECK(kernel.run(trial.inputs, trial.expected, 2) == NativeOutcome::IntOverflow);
}

TEST_CASE("an output may be the same array as an input", "[routines]") {
  PlanTrial trial = trial_of(*samples(), "haar", "f64", 9);
  REQUIRE(NativeKernel(trial.plan).run(trial.inputs, trial.inputs, 1) == NativeOutcome::Done);
  CHECK(are_same(trial.inputs, trial.expected));
}

}  // namespace tiezip::test
