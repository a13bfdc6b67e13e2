#include <chrono>
#include <thread>

#include <fmt/core.h>

#include "exec/native/butterfly.hpp"
#include "exec/native/generate.hpp"
#include "exec/native/sweep.hpp"
#include "exec/passes/defer_moves.hpp"
#include "exec/passes/pipeline.hpp"
#include "exec/plan/steps.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "tests/native/support.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip::test {
namespace {

constexpr const char* kNetworks = R"(import "transforms.pwl"
import "permutations.pwl"

dif [x]     = [x]
dif (p | q) = dif (p + q) >< dif ((p - q) * twiddles q)

scrambled [x]     = [x]
scrambled (p | q) = scrambled (p + q) | scrambled ((p - q) * twiddles q)

both [x]      = [x]
both (p >< q) = (v - w / twiddles w) * 2 | -(w + twiddles v * v)
  where v = both p; w = both q

lopsided [x]      = [x]
lopsided (p >< q) = v + twiddles w * w | v - w
  where v = lopsided p; w = lopsided q

shifted [x]      = [x]
shifted (p >< q) = v + w + 1 | v - w
  where v = shifted p; w = shifted q

sequency [x]      = [x]
sequency (p >< q) = v + w | rev (v - w)
  where v = sequency p; w = sequency q

mirrored [x]     = [x]
mirrored (p | q) = rev (v + 2 * w) | v - w
  where v = mirrored p; w = mirrored q

placed [x]      = [x]
placed (p >< q) = v + iota w * w | rev (v - w)
  where v = placed p; w = placed q

crossed [x]     = [x]
crossed (p | q) = crossed (p + q) | rev (crossed (p - q))
)";

Plan network(const std::string& function, const std::string& type, int level, bool forks_only_ties = true) {
  const std::shared_ptr<const Spec> spec = spec_from(kNetworks);
  TermStore store;
  Specialiser specialiser(*spec, store, Purpose::Running);
  Budget budget;
  const Abstraction chosen = specialiser.function(function, type_named(type));
  return make_plan(store, chosen, std::vector(chosen.parameters.size(), level), budget,
                   {.forks_only_ties = forks_only_ties});
}

void check_butterflies(int first_seed, int count) {
  const std::array functions = {"both", "rev . ifft . rev", "scrambled", "inv . fft . rev",
                                "dif",  "convolve",         "wht"};
  const std::array types = {"c128", "mod998244353", "c64"};
  for (int seed = first_seed; seed < first_seed + count; ++seed) {
    std::mt19937 random(seed);
    const char* function = functions[seed % functions.size()];
    const char* type = types[seed % types.size()];
    const int level = 5 + static_cast<int>(random() % 9);
    CAPTURE(seed, function, type, level);
    check_against_cube(network(function, type, level), {.vector_bytes = 16 << random() % 3,
                                                        .cache_bytes = 1024 << random() % 6,
                                                        .choices = native::Choices{.radix = seed % 5 / 4}});
  }
}

}  // namespace

TEST_CASE("a butterfly is found however it is written, and a near miss is not", "[networks]") {
  const auto is_butterfly = [](const char* function, const char* type) {
    const Plan plan = network(function, type, 4, false);
    return std::ranges::all_of(native::formulas_of(plan), [](const Formula* formula) {
      return formula->outputs.size() != 2 || native::butterfly_of(*formula);
    });
  };
  for (const char* type : {"c64", "mod998244353"}) {
    for (const char* function : {"fft", "ifft", "dif", "both", "wht"}) CHECK(is_butterfly(function, type));
    for (const char* function : {"lopsided", "shifted", "mirrored"})
      CHECK_FALSE(is_butterfly(function, type));
  }
  CHECK_FALSE(is_butterfly("wht", "f64"));
}

TEST_CASE("butterflies of a larger radix give the cube's values", "[networks]") { check_butterflies(0, 5); }

TEST_CASE("many more butterflies give the cube's values", "[.many-butterflies]") { check_butterflies(5, 60); }

TEST_CASE("reversed halves wait until the arithmetic is done, unless it would see that", "[networks]") {
  for (const char* function : {"sequency", "rev . mirrored . inv"}) {
    CAPTURE(function);
    const Plan plan = network(function, "f32", 9);
    const Plan deferred = defer_moves(plan);
    CHECK(deferred.main.operations.size() > 1);
    CHECK(deferred.routines.empty());
    CHECK_FALSE(forks_a_zip(deferred));
    check_against_cube(plan);
  }
  CHECK_FALSE(contains(native::generate(network("sequency", "i32", 28), {64, 32}).text, "kernel16("));
  for (const char* function : {"placed", "crossed"})
    CHECK(defer_moves(network(function, "i32", 9, false)).main.operations.size() == 1);
}

TEST_CASE("threads that sleep, wake and change in number leave the result alone", "[networks]") {
  // Its forks nest, so a thread that waits takes the work of others.
  const Plan plan = network("crossed", "i32", 16);
  NativeKernel kernel(plan, {.choices = native::Choices{.sharing = -6}});
  const std::vector<Column> inputs = random_inputs(plan, 0);
  const auto run = [&](int threads) {
    std::vector<Column> outputs = columns_for(plan, plan.main.outputs);
    REQUIRE(kernel.run(inputs, outputs, threads) == NativeOutcome::Done);
    return std::move(outputs[0]);
  };
  const Column alone = run(1);
  for (int round = 0; round < 60; ++round) {
    CHECK(difference(run(2 + round / 10 % 3 * 3), alone) == 0);
    if (round % 4 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace tiezip::test
