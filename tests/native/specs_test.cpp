#include <complex>
#include <numbers>

#include <fmt/core.h>

#include "exec/native/generate.hpp"
#include "exec/native/park_lanes.hpp"
#include "exec/passes/relabel.hpp"
#include "tests/native/support.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_family.hpp"

namespace tiezip::test {
namespace {

struct Sample {
  std::string spec;
  std::string function;
  std::string type;
  int level;
  NativeOptions options;
};

Plan library_plan(const std::string& spec, const std::string& function, const std::string& type, int level) {
  return plan_of(fmt::format("import \"{}.pwl\"\n", spec), function, type, level);
}

std::vector<Column> run(const Plan& plan, const std::vector<Column>& inputs) {
  std::vector<Column> outputs = columns_for(plan, plan.main.outputs);
  REQUIRE(NativeKernel(plan).run(inputs, outputs, 1) == NativeOutcome::Done);
  return outputs;
}

}  // namespace

TEST_CASE("the library's functions give the cube's values", "[specs]") {
  const std::vector<Sample> samples = {
      {"transforms", "fft", "c128", 0},
      {"transforms", "fft", "c128", 1},
      {"transforms", "fft", "c64", 3},
      {"transforms", "fft", "c128", 14, {32, 1024}},
      {"transforms", "ifft", "c64", 13, {64, 2048}},
      {"transforms", "fft", "mod998244353", 16, {16, 256}},
      {"transforms", "convolve", "mod18446744069414584321", 7},
      {"transforms", "wht", "f32", 16},
      {"paper", "FFT'", "c128", 8, {16}},
      {"paper", "sms", "int", 14},
      {"paper", "sms", "f64", 9, {32}},
      {"paper", "max", "u8", 10},
      {"paper", "max", "bool", 8},
      {"paper", "rr", "c128", 15},
      {"paper", "ls . rev . inv", "(i16, bool)", 13, {64, 1024}},
      {"permutations", "up", "i64", 15},
      {"scans", "psum", "f64", 11},
  };
  for (const Sample& sample : samples) {
    CAPTURE(sample.function, sample.type);
    check_against_cube(library_plan(sample.spec, sample.function, sample.type, sample.level), sample.options);
  }
}

TEST_CASE("random families give the cube's values", "[specs]") {
  for (int seed = 0, level = 0; level <= 10; ++seed) {
    const RandomFamily family = random_family(seed);
    CAPTURE(seed, family.source);
    const Plan plan = plan_of(family.source, family.function, family.type, level);
    if (native_refusal(plan)) continue;
    check_against_cube(plan, {16 << seed % 3, 1024});
    ++level;
  }
}

TEST_CASE("mixed families give the cube's values", "[specs]") {
  for (int seed = 0, level = 3; level <= 11; ++seed) {
    const RandomFamily family = random_mixed_family(seed);
    CAPTURE(seed, family.source);
    const Plan plan = relabel(plan_of(family.source, family.function, family.type, level));
    if (native_refusal(plan)) continue;
    check_against_cube(plan, {16 << seed % 3, 1024});
    level += 2;
  }
}

TEST_CASE("positions follow a list that is left permuted", "[specs]") {
  const std::string spec =
      "import \"paper.pwl\"\nplaced p = p * iota p\nramp = HDF (><) id ramp id pi0 plus minus pi1\n";
  for (const char* function : {"convolve", "rs . placed . ramp . ls", "inv . ramp . placed . inv"}) {
    CAPTURE(function);
    check_against_cube(relabel(plan_of(spec, function, "mod998244353", 11)), {32, 1024});
  }
}

TEST_CASE("a short convolution leaves its lanes traded between its transforms", "[specs]") {
  const Plan plan = relabel(library_plan("transforms", "convolve", "mod998244353", 8));
  CHECK(native::with_parked_lanes(plan, {32}));
  CHECK_FALSE(native::with_parked_lanes(library_plan("transforms", "convolve", "mod998244353", 8), {32}));
  check_against_cube(plan, {32});
}

TEST_CASE("fft agrees with the sum that defines it", "[specs]") {
  constexpr int kSize = 256;
  const Plan plan = library_plan("transforms", "fft", "c128", 8);
  const std::vector<Column> inputs = random_inputs(plan, 1);
  Column expected(Base::C128, kSize);
  for (int k = 0; k < kSize; ++k) {
    std::complex<long double> sum;
    for (int j = 0; j < kSize; ++j) {
      sum += std::complex<long double>(inputs[0].get(j).as<std::complex<double>>()) *
             std::polar(1.0L, -2 * std::numbers::pi_v<long double> * (j * k % kSize) / kSize);
    }
    expected.set(k, Value::of(std::complex<double>(sum)));
  }
  CHECK(difference(run(plan, inputs)[0], expected) < 1e-15);
}

TEST_CASE("a float's product is rounded before it is added", "[specs]") {
  check_against_cube(plan_of("f x = x * x + x / 8 - x * 3", "f", "f64", 6));
}

TEST_CASE("forks share their kernels, so the code stays small at any level", "[specs]") {
  for (const char* function : {"sms", "rr", "max"}) {
    const std::string text =
        native::generate(library_plan("paper", function, "i64", 24), native::Target{64, 32}).text;
    CHECK_FALSE(contains(text, "kernel32("));
    CHECK(text.size() < 200000);
  }
}

}  // namespace tiezip::test
