#include <cstring>

#include <fmt/format.h>

#include "exec/native/generate.hpp"
#include "rewriter/base/files.hpp"
#include "tests/native/support.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/plans.hpp"

namespace tiezip::test {
namespace {

std::shared_ptr<const Spec> spec_with(const std::string& more) {
  return spec_from(read_file(source_path("tests/native/specs/laws.pwl"), 1 << 20) + more);
}

// A function `drawn` of a few steps, each on any lists before it. {0} and {1} stand for those.
std::string random_function(std::mt19937_64& random) {
  const std::vector<std::string> steps{"{0} - 3 * {1}",
                                       "ge {0} {1} + iota {0}",
                                       "shift 2 {0} - {1}",
                                       "shift (first {1}) (shift 1 {0})",
                                       "left {0} + right {1}",
                                       "right (left (left {0}))",
                                       "if shift true ({0} < {1}) then {0} else 1 - {1}",
                                       "blur (blur (blur {0}) + {1})",
                                       "psum {0}",
                                       "scan ge {0} - {1}",
                                       "scan (-) ({0} + {1})",
                                       "suffixes (+) {0} + {1}",
                                       "exscan (+) 0 {0}",
                                       "blelloch (+) 5 {0}",
                                       "snd (with_total {0}) + {1}",
                                       "recurrence {0} {1}",
                                       "snd (scan compose (pair 3 {0}))",
                                       "{0} - fold (-) {1}",
                                       "{0} + zip_total ({0} * {1})",
                                       "{0} + at_point (last {1}) {0}",
                                       "{0} + snd (fold better (pair {1} (iota {1} + 0 * {1})))",
                                       "rev {0} + {1}",
                                       "inv {0}",
                                       "shift 0 (zip_left {0} >< zip_right {1} + 1)",
                                       "left (tie_right {0}) | psum (tie_left {1})",
                                       "zip_right (shift 4 {0}) >< tie_right (left {1})",
                                       "lifting {0}",
                                       "unlifting {0}"};
  std::string bindings;
  const std::size_t count = 2 + random() % 4;
  const auto earlier = [&](std::size_t end) { return fmt::format("p{}", random() % (end + 1)); };
  for (std::size_t step = 0; step < count; ++step) {
    const std::string other = earlier(step);
    bindings += fmt::format("\n    p{} = ", step + 1);
    bindings += fmt::format(fmt::runtime(steps[random() % steps.size()]), fmt::format("p{}", step), other);
  }
  const std::string also = earlier(count);
  return fmt::format("drawn p0 = (p{}, {})\n  where{}\n", count,
                     random() % 2 == 0 ? also : "fold (+) " + also, bindings);
}

// The columns of all the rows end to end, one atom past an aligned address.
Column misaligned(const std::vector<PlanTrial>& rows, std::vector<Column> PlanTrial::* side,
                  std::size_t number) {
  const Column& first = (rows[0].*side)[number];
  Column all(first.type(), 1 + rows.size() * first.size());
  for (std::size_t row = 0; row < rows.size(); ++row)
    std::memcpy(all.data(1 + row * first.size()), (rows[row].*side)[number].data(),
                first.size() * first.element_bytes());
  return all;
}

// With one row, the first output is the input. Tiny caches make the code that long lists get.
void check(const Spec& spec, const std::string& function, const std::string& type, int level,
           std::uint64_t seed) {
  const NativeOptions options{.vector_bytes = 16 << seed % 3,
                              .cache_bytes = 64 << seed % 4,
                              .rows = level < 8 ? 4U : 1U,
                              .choices = native::Choices{.sharing = -8}};
  CAPTURE(function, type, level, seed);
  std::vector<PlanTrial> rows;
  while (rows.size() < options.rows)
    rows.push_back(plan_trial(spec, function, type, level, seed + rows.size(), true));
  NativeKernel kernel(rows[0].plan, options);
  for (const int threads : {1, 3}) {
    Column input = misaligned(rows, &PlanTrial::inputs, 0);
    std::vector<Column> expected;
    std::vector<Column> found;
    std::vector<void*> arrays{input.data(1)};
    while (expected.size() < rows[0].expected.size()) {
      expected.push_back(misaligned(rows, &PlanTrial::expected, expected.size()));
      arrays.push_back(found.emplace_back(expected.back().type(), expected.back().size()).data(1));
    }
    if (rows.size() == 1) arrays[1] = arrays[0];
    REQUIRE(kernel.run_on_words(arrays, threads) == NativeOutcome::Done);
    if (rows.size() == 1) found[0] = std::move(input);
    CAPTURE(threads);
    CHECK(are_same(found, expected));
  }
}

void check_random_functions(std::uint64_t first, std::uint64_t end) {
  const std::vector<std::string> types{"i32", "f64", "u8", "i64", "f32", "i16", "u32"};
  for (std::uint64_t seed = first; seed < end; ++seed) {
    std::mt19937_64 random(seed);
    const std::string source = random_function(random);
    CAPTURE(source);
    check(*spec_with(source), "drawn", types[seed % types.size()], std::array{6, 9, 12, 7, 14}[seed % 5],
          seed);
  }
}

std::size_t passes_of(const std::string& function, const std::string& type) {
  const Plan plan = plan_trial(*spec_with(""), function, type, 9, 0, true).plan;
  const std::string text = native::generate(plan, {}).text;
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find("{kPass,", at + 1)) != std::string::npos;) ++count;
  return count;
}

}  // namespace

TEST_CASE("random compositions of shifts, scans and folds give the evaluator's values", "[fusion]") {
  check_random_functions(0, 4);
}

TEST_CASE("many more random compositions give the evaluator's values", "[.many-compositions]") {
  check_random_functions(4, 200);
}

TEST_CASE("a wavelet's turns share a loop and keep their bits", "[fusion]") {
  check(*spec_with(""), "lifting", "f32", 14, 4);
}

TEST_CASE("threads keep the bits of a scan of floats", "[fusion]") {
  check(*spec_with(""), "with_total", "f64", 12, 2);
}

TEST_CASE("maps, shifts and scans in a row are one pass", "[fusion]") {
  const auto [function, type] = GENERATE(table<std::string, std::string>(
      {{"smooth", "f32"}, {"lagged", "i16"}, {"segmented", "i64"}, {"falls", "f64"}}));
  CAPTURE(function);
  CHECK(passes_of(function, type) == 1);
}

TEST_CASE("a shift of int works out nothing past the ends of its list", "[fusion]") {
  const Plan plan =
      plan_trial(*spec_with("steps p = shift 0 (p - shift 0 p)\n"), "steps", "int", 6, 0, true).plan;
  std::vector<Column> inputs = columns_for(plan, plan.main.inputs);
  std::vector<Column> outputs = columns_for(plan, plan.main.outputs);
  const Integer large = shift_left(Integer(3), 61);
  inputs[0].set(62, Value::of(-large));
  inputs[0].set(0, Value::of(large));
  inputs[0].set(63, Value::of(-large));
  REQUIRE(NativeKernel(plan).run(inputs, outputs, 1) == NativeOutcome::Done);
  CHECK(outputs[0].get(1).as<Integer>() == large);
}

}  // namespace tiezip::test
