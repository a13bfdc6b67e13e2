#include <fmt/core.h>

#include "exec/passes/laws/less_work.hpp"
#include "exec/passes/laws/xor_move.hpp"
#include "exec/passes/pipeline.hpp"
#include "exec/plan/validate.hpp"
#include "exec/plan/work.hpp"
#include "rewriter/base/files.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "tests/native/support.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/plans.hpp"

namespace tiezip::test {
namespace {

struct Case {
  std::string function;
  std::string type;
};

std::shared_ptr<const Spec> spec_with(const std::string& more) {
  return spec_from(read_file(source_path("tests/native/specs/laws.pwl"), 1 << 20) + more);
}

PlanTrial trial_of(const Case& which, int level, const std::string& more = "") {
  return plan_trial(*spec_with(more), which.function, which.type, level, level, true);
}

// The laws of what the main routine runs.
template <class Form>
int count_laws(Plan plan, bool are_trees = false) {
  LawFinder laws(plan);
  separate_lawful_steps(plan, laws);
  int count = 0;
  const auto note = [&](Callee callee, const std::vector<std::size_t>& reads) {
    const Law* law = laws.find(callee, reads, items_at(plan.main.columns, reads));
    if (!law || law->level != plan.level || !std::holds_alternative<Form>(law->form)) return;
    const auto* scan = std::get_if<Scan>(&law->form);
    count += (scan != nullptr && scan->is_tree) == are_trees ? 1 : 0;
  };
  for (const Operation& operation : plan.main.operations) {
    if (const auto* stage = std::get_if<Stage>(&operation)) note({false, stage->procedure}, stage->reads);
    if (const auto* group = std::get_if<CallGroup>(&operation))
      note({true, group->routine}, group->calls[0].reads);
  }
  return count;
}

void check_run(const PlanTrial& trial, int vector_bytes) {
  NativeKernel kernel(trial.plan, {.vector_bytes = vector_bytes});
  std::vector<Column> outputs = columns_for(trial.plan, trial.plan.main.outputs);
  REQUIRE(kernel.run(trial.inputs, outputs, 1) == NativeOutcome::Done);
  CHECK(are_same(outputs, trial.expected));
}

// Without the evaluator, which would take long.
Plan long_plan(const Case& which, int level) {
  const std::shared_ptr<const Spec> spec = spec_with("");
  TermStore store;
  const Abstraction function =
      Specialiser(*spec, store, Purpose::Running).function(which.function, type_named(which.type));
  Budget budget;
  return make_plan(store, function, std::vector(function.parameters.size(), level), budget,
                   {.forks_only_ties = true});
}

}  // namespace

TEST_CASE("A scan is found however it is written", "[laws]") {
  const Case which = GENERATE(values<Case>(
      {{"psum", "i64"},        {"scan (*)", "mod17"},   {"lf (+) 0", "i64"},       {"sps xor 0", "u8"},
       {"scan ge", "i16"},     {"exscan (+) 0", "i32"}, {"blelloch (*) 1", "u32"}, {"blelloch (+) 5", "i64"},
       {"hashes", "u32"},      {"convergents", "u32"},  {"ranges", "i32"},         {"backwards (+)", "i64"},
       {"suffixes le", "u64"}, {"affine", "u64"},       {"recurrence", "i32"},     {"segmented", "i64"},
       {"leaders", "i32"},     {"filled", "u8"},        {"from_last", "i64"},      {"squares", "i64"},
       {"with_total", "i64"}}));
  CAPTURE(which.function, which.type);
  CHECK(count_laws<Scan>(trial_of(which, 8).plan) == 1);
}

TEST_CASE("What only resembles an associative scan is not regrouped", "[laws]") {
  const Case which = GENERATE(values<Case>({{"scan (-)", "i64"},
                                            {"cubescan (-)", "i32"},
                                            {"psum", "f64"},
                                            {"lf (+) 0", "f32"},
                                            {"scan ge", "f64"},
                                            {"psum", "c128"},
                                            {"scan mean", "i32"},
                                            {"scan rarely", "i32"},
                                            {"lf (+) 1", "i64"},
                                            {"sps (*) 0", "i64"},
                                            {"short", "i64"},
                                            {"dented", "i64"}}));
  CAPTURE(which.function, which.type);
  CHECK(count_laws<Scan>(trial_of(which, 8).plan) == 0);
}

TEST_CASE("A scan that may not be regrouped is a tree, if it does just a tree's operations", "[laws]") {
  const auto trees_in = [](const Case& which) { return count_laws<Scan>(trial_of(which, 8).plan, true); };
  for (const Case& which : {Case{"psum", "f64"},
                            {"scan (-)", "i8"},
                            {"suffixes (+)", "f32"},
                            {"hashes", "f32"},
                            {"psum", "int"},
                            {"squares", "c64"}}) {
    CAPTURE(which.function, which.type);
    CHECK(trees_in(which) == 1);
  }
  for (const char* function : {"lf (+) 0", "short", "dented", "swapped"}) {
    CAPTURE(function);
    CHECK(trees_in({function, "f32"}) == 0);
  }
}

TEST_CASE("A law holds at one type and one level", "[laws]") {
  CHECK(count_laws<Scan>(trial_of({"scan ge", "int"}, 7).plan) == 1);
  CHECK(count_laws<Scan>(trial_of({"clamps", "i8"}, 7).plan) == 0);
  CHECK(count_laws<Scan>(trial_of({"short", "i64"}, 6).plan) == 1);
  CHECK(count_laws<Scan>(trial_of({"short", "i64"}, 7).plan) == 0);
}

TEST_CASE("Scans, shifts and near misses give the evaluator's values", "[laws]") {
  const std::vector<Case> cases{{"blelloch (+) 0", "i64"},
                                {"suffixes (+)", "u8"},
                                {"segmented", "i16"},
                                {"from_last", "mod17"},
                                {"with_total", "u32"},
                                {"smooth", "f32"},
                                {"lagged", "i16"},
                                {"dented", "i32"},
                                {"sms", "f64"},
                                {"gray", "u8"},
                                {"tangled", "c64"},
                                {"exscan (+) 0", "i64"},
                                {"scan xor . shift false", "bool"}};
  const int number = GENERATE_COPY(range(0, static_cast<int>(cases.size())));
  CAPTURE(cases[number].function);
  check_run(trial_of(cases[number], 7 + number % 2), 16 << number % 3);
}

TEST_CASE("A random operator's scan is rewritten only if it stays right", "[laws]") {
  const std::vector<std::string> operators{"(+)", "(*)",    "xor", "band", "ge",
                                           "le",  "latest", "pi0", "(-)",  "mean"};
  const std::vector<std::string> schemes{"scan", "cubescan", "suffixes", "backwards", "allreduce", "fold"};
  const std::vector<std::string> types{"i8", "u16", "i32", "u64"};
  std::mt19937_64 random(GENERATE(range(0, 4)));
  const auto any_of = [&](const std::vector<std::string>& words) { return words[random() % words.size()]; };
  std::string parts;
  for (int part = 0; part < 4; ++part) {
    const std::string scheme = any_of(schemes);
    parts += fmt::format("{}{} {} (p + {})", part == 0 ? "" : ", ", scheme, any_of(operators), part);
  }
  const Case which{"drawn", any_of(types)};
  CAPTURE(parts, which.type);
  check_run(trial_of(which, 7, fmt::format("drawn p = ({})\n", parts)), 16 << random() % 3);
}

TEST_CASE("Threads keep the order of an operator that does not commute", "[laws]") {
  const bool is_backward = GENERATE(false, true);
  const Plan plan = long_plan({is_backward ? "affine_backwards" : "affine", "u64"}, 18);
  std::vector<Column> inputs = random_inputs(plan, 1);
  auto* factors = static_cast<std::uint64_t*>(inputs[0].data());
  const auto* terms = static_cast<const std::uint64_t*>(inputs[1].data());
  std::vector<Column> expected = columns_for(plan, plan.main.outputs);
  std::uint64_t a = 1;
  std::uint64_t b = 0;
  for (std::size_t rank = 0; rank < inputs[0].size(); ++rank) {
    const std::size_t i = is_backward ? inputs[0].size() - 1 - rank : rank;
    factors[i] |= 1;  // or the products would soon be 0
    expected[0].set(i, Value::of(a *= factors[i]));
    expected[1].set(i, Value::of(b = b * factors[i] + terms[i]));
  }
  REQUIRE(count_laws<Scan>(plan) == 1);
  NativeKernel kernel(plan);
  for (const int threads : {1, 3, 8}) {
    CAPTURE(is_backward, threads);
    std::vector<Column> outputs = columns_for(plan, plan.main.outputs);
    REQUIRE(kernel.run(inputs, outputs, threads) == NativeOutcome::Done);
    CHECK(difference(outputs[0], expected[0]) + difference(outputs[1], expected[1]) == 0);
  }
}

TEST_CASE("Threads share a scan with a seed", "[laws]") {
  check_against_cube(long_plan({"blelloch (+) 0", "i64"}, 18));
}

TEST_CASE("A scan of int overflows only where a sum does", "[laws]") {
  const Plan plan = long_plan({"psum", "int"}, 6);
  NativeKernel kernel(plan);
  std::vector<Column> inputs = columns_for(plan, plan.main.inputs);
  std::vector<Column> outputs = columns_for(plan, plan.main.outputs);
  const Integer large = shift_left(Integer(1), 62);
  inputs[0].set(8, Value::of(large));
  REQUIRE(kernel.run(inputs, outputs, 1) == NativeOutcome::Done);
  CHECK(outputs[0].get(63).as<Integer>() == large);
  inputs[0].set(63, Value::of(large));
  CHECK(kernel.run(inputs, outputs, 1) == NativeOutcome::IntOverflow);
}

TEST_CASE("A running product of int forms only what its definition does", "[laws]") {
  const std::string more =
      "\nonward_product c [x] = [c * x]\n"
      "onward_product c (p | q) = v | onward_product (last v) q where v = onward_product c p\n"
      "from_first p = onward_product (first p) p\n";
  const Plan plan = trial_of({"from_first", "int"}, 6, more).plan;
  std::vector<Column> inputs = columns_for(plan, plan.main.inputs);
  std::vector<Column> outputs = columns_for(plan, plan.main.outputs);
  for (std::size_t i = 1; i < inputs[0].size(); ++i) inputs[0].set(i, Value::of(Integer(1000)));
  REQUIRE(NativeKernel(plan).run(inputs, outputs, 1) == NativeOutcome::Done);
  CHECK(outputs[0].get(63).as<Integer>() == 0);
}

TEST_CASE("Shifts and rotations are found at any type", "[laws]") {
  CHECK(count_laws<Shift>(trial_of({"smooth", "f32"}, 7).plan) == 3);
  CHECK(count_laws<Shift>(trial_of({"shift 5", "c64"}, 7).plan) == 1);
  CHECK(count_laws<Shift>(trial_of({"rev", "i32"}, 7).plan) == 0);
}

TEST_CASE("Reflections within reflections are one move", "[laws]") {
  const Plan gray = long_plan({"gray", "i32"}, 10);
  const XorMove move = xor_move_of(gray, gray.procedures.back()).value_or(XorMove());
  REQUIRE(move.columns.size() == 10);
  std::mt19937_64 random(1);
  for (int turn = 0; turn < 8; ++turn) {
    const std::uint64_t index = random() % 1024;
    CHECK(move.source_of(index) == (index ^ index >> 1));
  }
  const Plan lopsided = long_plan({"lopsided", "i32"}, 10);
  CHECK_FALSE(xor_move_of(lopsided, lopsided.procedures.back()));
  check_against_cube(long_plan({"tangled", "i32"}, 16));
}

TEST_CASE("What is uniform over a subcube is computed once", "[laws]") {
  const Case which = GENERATE(values<Case>(
      {{"sum", "f32"}, {"sms", "f64"}, {"allreduce (-)", "i8"}, {"downward", "f64"}, {"broadcast", "i32"}}));
  CAPTURE(which.function);
  const PlanTrial trial = trial_of(which, 9);
  const Plan once = compute_uniform_once(trial.plan);
  validate(once);
  CHECK(are_same(interpret(once, trial.inputs), trial.expected));
  CHECK(work_of(once) <= 6 << 9);
}

}  // namespace tiezip::test
