#include <utility>

#include "exec/cube/cube.hpp"
#include "exec/passes/flip_checker.hpp"
#include "exec/passes/pipeline.hpp"
#include "exec/plan/cost.hpp"
#include "exec/plan/validate.hpp"
#include "exec/plan/work.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/modules/spec.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/terms/traversal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/plans.hpp"
#include "tests/support/random_general.hpp"
#include "workspace/specs.hpp"

namespace tiezip {
namespace {

using test::PlanTrial;

void check_values(const PlanTrial& trial) {
  CHECK(test::are_same(test::interpret(trial.plan, trial.inputs), trial.expected));
  CHECK(test::are_same(run_on_cube(trial.plan, trial.inputs).outputs, trial.expected));
}

// Those of its own definitions that take lists alone.
std::vector<std::string> list_functions(const Spec& spec) {
  std::vector<std::string> names;
  for (const ast::Definition& definition : spec.file.definitions) {
    try {
      TermStore store;
      const Abstraction function = Specialiser(spec, store, Purpose::Running).function(definition.name, {});
      if (!first_partial_in({&function.body, 1})) names.push_back(definition.name);
    } catch (const Error&) {
      continue;
    }
  }
  return names;
}

TEST_CASE("every shipped function's plan gives the evaluator's values", "[general]") {
  std::size_t functions = 0;
  for (const char* folder : {"library", "tests/specs", "tests/exec/specs", "tests/rewriter/specs"}) {
    for (const auto& file : std::filesystem::directory_iterator(test::source_path(folder))) {
      if (file.path().extension() != ".pwl") continue;
      const auto spec = open_spec(file.path());
      for (const std::string& name : list_functions(*spec)) {
        ++functions;
        for (const int level : {0, 1, 4}) {
          CAPTURE(file.path(), name, level);
          CHECK_NOTHROW(check_values(test::plan_trial(*spec, name, "", level)));
        }
      }
    }
  }
  CHECK(functions > 150);
}

TEST_CASE("functions with function and scalar arguments give the evaluator's values", "[general]") {
  const auto spec = test::spec_from("import \"adders.pwl\"\nimport \"collectives.pwl\"");
  for (const char* function : {"scan (+)", "lf (+) 0", "sps ge 0", "fold (-)", "ripple false", "select true",
                               "reduce (-)", "exscan (+) 0", "shift 7"}) {
    for (const int level : {0, 1, 2, 6}) {
      CAPTURE(function, level);
      check_values(test::plan_trial(*spec, function, "", level));
    }
  }
}

TEST_CASE("random general functions give the evaluator's values", "[general]") {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const test::RandomGeneral random = test::random_general(seed);
    CAPTURE(seed, random.source);
    CHECK_NOTHROW(check_values(test::plan_trial(*test::spec_from(random.source), "main", random.type,
                                                static_cast<int>(seed % 5), seed)));
  }
}

Plan plan_at(const Spec& spec, const std::string& function, int level) {
  TermStore store;
  Specialiser specialiser(spec, store, Purpose::Running);
  const Abstraction whole = specialiser.function(function, {});
  Budget budget;
  return make_plan(store, whole, std::vector(whole.parameters.size(), level), budget);
}

std::shared_ptr<const Spec> samples() { return open_spec(test::source_path("tests/exec/specs/general.pwl")); }

// How many times the work grows with each level.
double growth_of(const Spec& spec, const std::string& function) {
  return work_of(plan_at(spec, function, 21)) / work_of(plan_at(spec, function, 20));
}

TEST_CASE("a plan does the work that the definition asks for, and stays small", "[general]") {
  for (const char* function :
       {"lf (+) 0", "place", "descend", "heavier", "argmax", "legall", "gallop", "add", "wander"}) {
    CAPTURE(function);
    CHECK(growth_of(*samples(), function) < 2.01);
    const Plan plan = plan_at(*samples(), function, 30);
    CHECK(plan.routines.size() + plan.procedures.size() < 30 * 20);
  }
  CHECK(growth_of(*samples(), "karatsuba") < 3.01);
  CHECK(growth_of(*samples(), "zigzag") < 2.2);
}

TEST_CASE("independent calls form one group, and calls in sequence do not", "[general]") {
  const auto groups_of = [&](const char* function) {
    std::vector<std::size_t> sizes;
    const Plan plan = plan_at(*samples(), function, 6);
    for (const Operation& operation : plan.routines.back().operations) {
      if (const auto* group = std::get_if<CallGroup>(&operation)) sizes.push_back(group->calls.size());
    }
    return sizes;
  };
  CHECK(groups_of("karatsuba") == std::vector<std::size_t>{3});
  CHECK(groups_of("ripple false") == std::vector<std::size_t>{1, 1});
}

TEST_CASE("what changes a list in place is one procedure, and a reversal in it costs no round", "[general]") {
  for (const int n : {1, 2, 5, 12}) {
    const std::vector<std::pair<const char*, int>> rounds{{"bitonic", n * (n + 1) / 2},
                                                          {"ascending", n * (n + 1) / 2},
                                                          {"by_key", n},
                                                          {"in_blocks", std::max(n - 2, 0)},
                                                          {"in_blocks . rev", n}};
    for (const auto& [function, expected] : rounds) {
      CAPTURE(function, n);
      const Plan plan = plan_at(*samples(), function, n);
      CHECK(plan.routines.empty());
      CHECK(plan.main.operations.size() == 1);
      CHECK(std::cmp_equal(cost_of(plan).rounds, expected));
    }
  }
}

TEST_CASE("a huge number or a missing root in a branch that is not taken does no harm", "[general]") {
  const auto spec = test::spec_from(R"(
big [x]     = [2 ^ (abs x * 10000000000)]
big (p | q) = big q | big p
powers [x]     = if x > 5000 then [2 ^ (x * x * x * x)] else [x]
powers (p | q) = if first p > 5000 then big (p | q) else powers q | (if last q > 5000 then big p else p)
short p = if len p > 100 then big p else p
growing [x]     = x + 2
growing (p | q) = if first p > 5000 then growing (p * p * p * p * q + 7) else first q
rising [x]     = x + 2
rising (p | q) = if first p > 5000 then (rising p + 2) ^ 50 else first q
rooted p = if first p == first p then p else roots p
)");
  for (const int level : {0, 1, 2, 4}) check_values(test::plan_trial(*spec, "powers", "int", level));
  check_values(test::plan_trial(*spec, "short", "int", 2));
  for (const char* name : {"growing", "rising"}) check_values(test::plan_trial(*spec, name, "int", 12));
  PlanTrial trial = test::plan_trial(*spec, "rooted", "mod5", 3);
  CHECK_CONTAINS(trial.plan.failure, "root");
  trial.expected.emplace_back(Base::Bool, 1);
  check_values(trial);
}

TEST_CASE("the checker of absorbed bits refuses a wrong rewrite", "[general]") {
  const Procedure compare = plan_at(*samples(), "bitonic", 1).procedures.back();
  Procedure swapped = compare;
  std::ranges::reverse(std::get<ExchangeStep>(swapped.steps.at(0)).formula.outputs);
  const Procedure counting = plan_at(*test::spec_from("f p = p + iota p"), "f", 1).procedures.back();
  const auto split = [](std::size_t low, std::size_t high) {
    return Procedure{2, {SplitStep{1, low, high}}};
  };
  const std::vector<Procedure> procedures{compare,     swapped,     counting,   split(0, 0),
                                          split(1, 1), split(1, 0), split(0, 1)};
  Budget budget;
  FlipChecker checker(procedures, budget);
  CHECK(!checker.accepts({3, 4, {0, 1}}));  // its halves are not accepted yet
  CHECK(checker.accepts({0, 1, {0, 1}}));
  CHECK(checker.accepts({3, 4, {0, 1}}));
  CHECK(checker.accepts({5, 6, {2, 2}}));
  CHECK(checker.accepts({0, 0, {1, 0}}));  // Z3 knows that the order of the two does not count

  CHECK(!checker.accepts({0, 0, {0, 1}}));
  CHECK(!checker.accepts({0, 1, {0, 0}}));
  CHECK(!checker.accepts({2, 2, {1, 1}}));
  CHECK(!checker.accepts({3, 5, {0, 1}}));
  CHECK(!checker.accepts({3, 4, {0, 3}}));
  CHECK(!checker.accepts({5, 5, {2, 2}}));
}

template <class T, class Variants>
T& first_of(Variants& items) {
  const auto found =
      std::ranges::find_if(items, [](const auto& item) { return std::holds_alternative<T>(item); });
  REQUIRE(found != items.end());
  return std::get<T>(*found);
}

template <class T>
T& first_step(Plan& plan) {
  for (Procedure& procedure : plan.procedures) {
    for (PlanStep& step : procedure.steps) {
      if (auto* found = std::get_if<T>(&step)) return *found;
    }
  }
  throw std::logic_error("the plan has no such step");
}

Join& first_join(Plan& plan) {
  const auto joins = [](const Operation& operation) { return std::holds_alternative<Join>(operation); };
  const auto routine = std::ranges::find_if(
      plan.routines, [&](const Routine& each) { return std::ranges::any_of(each.operations, joins); });
  REQUIRE(routine != plan.routines.end());
  return first_of<Join>(routine->operations);
}

TEST_CASE("the validator refuses a damaged plan", "[general]") {
  const Plan sound =
      plan_at(*test::spec_from("import \"sorting.pwl\"\nf p = batcher (bitonic p) + 1"), "f", 3);
  CHECK_NOTHROW(validate(sound));
  const auto code = [](Plan& plan) -> std::vector<Instruction>& {
    return first_step<ExchangeStep>(plan).formula.code;
  };
  const auto operations = [](Plan& plan) -> std::vector<Operation>& {
    return plan.routines.back().operations;
  };
  const auto add = [](Plan& plan, const PlanStep& step) { plan.procedures.push_back({2, {step}}); };
  const std::vector<std::function<void(Plan&)>> damages{
      [](Plan& plan) { ++plan.level; },
      [](Plan& plan) { plan.failure = "no bool follows"; },
      [](Plan& plan) { plan.procedures[0].level = 64; },
      [](Plan& plan) { first_step<ExchangeStep>(plan).bit = 7; },
      [](Plan& plan) { first_step<ExchangeStep>(plan).formula.outputs.pop_back(); },
      [](Plan& plan) { first_step<MapStep>(plan).formula.outputs[0] = 99; },
      [](Plan& plan) { first_step<MapStep>(plan).formula.inputs.emplace_back(Base::U8); },
      [](Plan& plan) { first_step<MapStep>(plan).formula.position_bits = {9}; },
      [](Plan& plan) { first_step<SplitStep>(plan).high = plan.procedures.size() - 1; },
      [&](Plan& plan) { code(plan).front().index = 2; },
      [&](Plan& plan) { code(plan).back().operands[0] = code(plan).size() - 1; },
      [&](Plan& plan) { code(plan).back().operands.pop_back(); },
      [&](Plan& plan) { code(plan).back().op = Op::Less; },
      [&](Plan& plan) { code(plan).push_back({.type = Base::Int, .constant = Value::of(1.5)}); },
      [&](Plan& plan) { code(plan).push_back({.type = Base::F64, .constant = Value::of(Integer(1))}); },
      [&](Plan& plan) { code(plan).push_back({.type = Base::Bool, .constant = Value::of(2)}); },
      [&](Plan& plan) { code(plan).push_back({.type = Type::modular(5), .constant = Value::of(5)}); },
      [&](Plan& plan) { code(plan).push_back({Instruction::Form::Root, Base::C128, 39}); },
      [&](Plan& plan) { add(plan, PermuteStep{{1, 1}}); },
      [&](Plan& plan) { add(plan, PermuteStep{{1, 0}, 4}); },
      [&](Plan& plan) { add(plan, RouteStep{{0, 1, 2, 4}}); },
      [&](Plan& plan) { add(plan, RouteStep{{0, 1}}); },
      [&](Plan& plan) { first_of<View>(operations(plan)).origin = 8; },
      [&](Plan& plan) { first_of<View>(operations(plan)).bits[0] = 3; },
      [&](Plan& plan) { first_of<View>(operations(plan)).bits.pop_back(); },
      [&](Plan& plan) { first_of<View>(operations(plan)).read = 99; },
      [](Plan& plan) { first_join(plan).bit = 5; },
      [&](Plan& plan) { first_of<CallGroup>(operations(plan)).routine = plan.routines.size() - 1; },
      [&](Plan& plan) { first_of<CallGroup>(operations(plan)).calls[0].reads.clear(); },
      [&](Plan& plan) { std::ranges::reverse(operations(plan)); },
      [&](Plan& plan) { operations(plan).push_back(operations(plan).front()); },
      [](Plan& plan) { first_of<Stage>(plan.main.operations).procedure = 0; },
      [](Plan& plan) { plan.main.columns[0].atom = Base::U8; },
      [](Plan& plan) { plan.main.outputs = plan.main.inputs; },
  };
  for (std::size_t i = 0; i < damages.size(); ++i) {
    CAPTURE(i);
    Plan plan = sound;
    damages[i](plan);
    CHECK_THROWS_AS(validate(plan), Error);
  }
}

}  // namespace
}  // namespace tiezip
