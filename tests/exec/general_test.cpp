#include "exec/passes/flip_checker.hpp"
#include "exec/plan/validate.hpp"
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
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const test::RandomGeneral random = test::random_general(seed);
    CAPTURE(seed, random.source);
    CHECK_NOTHROW(check_values(test::plan_trial(*test::spec_from(random.source), "main", random.type,
                                                static_cast<int>(seed % 5), seed)));
  }
}

}  // namespace
}  // namespace tiezip
