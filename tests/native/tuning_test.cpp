#include "exec/native/tuning.hpp"

#include <filesystem>

#include "exec/cube/cube.hpp"
#include "exec/data/table.hpp"
#include "exec/passes/pipeline.hpp"
#include "rewriter/base/files.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "tests/native/support.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "workspace/specs.hpp"

namespace tiezip::test {
namespace {
namespace fs = std::filesystem;

Plan from_library(const std::string& file, const std::string& function, const std::string& type, int level) {
  const std::shared_ptr<const Spec> spec = open_spec(source_path("library/" + file + ".pwl"));
  TermStore store;
  Specialiser specialiser(*spec, store, Purpose::Running);
  Budget budget;
  return make_plan(store, specialiser.function(function, Type::named(type)), std::vector{level}, budget,
                   {.forks_only_ties = true});
}

void check_rows(const Plan& plan, std::size_t rows) {
  const auto for_all_rows = [&](const std::vector<std::size_t>& which) {
    std::vector<Column> columns;
    for (const Column& one : columns_for(plan, which)) columns.emplace_back(one.type(), one.size() * rows);
    return columns;
  };
  const auto put = [](const std::vector<Column>& from, std::vector<Column>& to, std::size_t row) {
    for (std::size_t i = 0; i < to.size(); ++i)
      copy_atoms(from[i], 0, to[i], row * from[i].size(), from[i].size());
  };
  std::vector<Column> inputs = for_all_rows(plan.main.inputs);
  std::vector<Column> expected = for_all_rows(plan.main.outputs);
  std::vector<Column> found = for_all_rows(plan.main.outputs);
  for (std::size_t row = 0; row < rows; ++row) {
    const std::vector<Column> one = random_inputs(plan, row);
    put(one, inputs, row);
    put(run_on_cube(plan, one).outputs, expected, row);
  }
  REQUIRE(NativeKernel(plan, {.rows = rows}).run(inputs, found, 2) == NativeOutcome::Done);
  for (std::size_t i = 0; i < found.size(); ++i) CHECK(difference(found[i], expected[i]) < 1e-14);
}

}  // namespace

TEST_CASE("no choice changes a result", "[tuning]") {
  std::mt19937 random(7);
  const std::array plans = {
      from_library("transforms", "fft", "c128", 14), from_library("transforms", "ifft", "mod998244353", 15),
      from_library("transforms", "wht", "f32", 15), from_library("paper", "inv", "f64", 15)};
  for (const Plan& plan : plans) {
    for (const int vector_bytes : {32, 64}) {
      native::Choices choices;
      for (const native::Knob& knob : native::kKnobs) choices.*knob.member = knob.values[random() % 2];
      check_against_cube(plan, {.vector_bytes = vector_bytes, .cache_bytes = 2048, .choices = choices});
    }
  }
}

TEST_CASE("residues stay right where their sums only just fit a word", "[tuning]") {
  // Four times either prime is just below the range of its word.
  check_against_cube(from_library("transforms", "convolve", "mod1073479681", 11), {.cache_bytes = 2048});
  check_against_cube(from_library("transforms", "fft", "mod4179340454199820289", 9));
}

TEST_CASE("halves that differ by swapped outputs sort at any vector width", "[tuning]") {
  check_against_cube(from_library("sorting", "bitonic", "i32", 9), {.vector_bytes = 64});
  check_against_cube(from_library("sorting", "bitonic", "f64", 6), {.vector_bytes = 16});
}

TEST_CASE("any number of rows give what each gives alone", "[tuning]") {
  check_rows(from_library("transforms", "fft", "c128", 2), 67);
  check_rows(from_library("transforms", "wht", "int", 3), 3);
  check_rows(from_library("sorting", "bitonic", "i32", 3), 128);
  check_rows(from_library("sorting", "total", "i64", 4), 41);
  check_rows(from_library("scans", "psum", "i32", 1), 70);
  check_rows(from_library("collectives", "exscan (+) 0", "i32", 6), 12);
}

TEST_CASE("tuning remembers its winner, and ignores a damaged record", "[tuning]") {
  const TempFolder folder;
  const Variable cache("TIEZIP_CACHE", folder.path("cache"));
  const Plan plan = from_library("transforms", "wht", "f32", 9);
  const auto code = [&](const NativeOptions& options) { return native::code_for(plan, options).text; };
  const std::string untuned = code({});
  CHECK(native::tune(plan, {}, {1e-9}) == native::Choices{});

  const fs::path record = fs::directory_iterator(folder.path("cache/tuning"))->path();
  const auto record_with = [&, text = read_file(record, 1 << 12)](const std::string& line) {
    write_file(record, std::string(text).replace(text.find("fuses 0"), 7, line));
  };
  record_with("fuses 1");
  CHECK(code({}) != untuned);
  CHECK(code({}) == code({.choices = native::Choices{.fuses = 1}}));
  CHECK(code({.threads = 2}) == untuned);
  for (const char* damaged : {"fuses 99", "fuses", "fused 1"}) {
    record_with(damaged);
    CHECK(code({}) == untuned);
  }
  const std::atomic<bool> cancelled = true;
  CHECK_THROWS_AS(native::tune(plan, {}, {.seconds = 60, .cancelled = &cancelled}), Stopped);
}

}  // namespace tiezip::test
