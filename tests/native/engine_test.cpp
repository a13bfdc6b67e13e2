#include <cstring>
#include <filesystem>
#include <future>

#include "exec/native/compiler.hpp"
#include "exec/native/generate.hpp"
#include "exec/native/sweep.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/files.hpp"
#include "tests/native/support.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip::test {
namespace {
namespace fs = std::filesystem;

Plan squares(const std::string& type) { return plan_of("square x = x * x", "square", type, 3); }

}  // namespace

TEST_CASE("a cached kernel is used unless it is damaged", "[engine]") {
  const TempFolder folder;
  const Variable cache("TIEZIP_CACHE", folder.path("cache"));
  const Plan plan = squares("i32");
  CHECK_FALSE(is_native_cached(plan));
  const auto compile = [&] { return NativeKernel(plan).compile_seconds(); };
  std::future<double> rival = std::async(std::launch::async, compile);
  CHECK(compile() + rival.get() > 0);
  CHECK(is_native_cached(plan));
  CHECK_FALSE(is_native_cached(squares("u32")));
  CHECK(compile() == 0);

  const fs::path entry = fs::directory_iterator(folder.path("cache/native"))->path();
  std::string bytes = read_file(entry, 1 << 30);
  bytes[bytes.size() / 2] ^= 1;
  for (const std::string& damaged : {bytes, bytes.substr(0, 1000), std::string()}) {
    write_file(entry, damaged);
    CHECK_FALSE(is_native_cached(plan));
  }
  check_against_cube(plan);
  CHECK(is_native_cached(plan));
}

TEST_CASE("a full cache loses the entries that have gone unused longest", "[engine]") {
  const TempFolder folder;
  const Variable cache("TIEZIP_CACHE", folder.path("cache"));
  check_against_cube(squares("i16"));
  const fs::path used = fs::directory_iterator(folder.path("cache/native"))->path();
  const fs::path large = folder.write("cache/native/large.so", "");
  fs::resize_file(large, 256 << 20);
  const auto now = fs::file_time_type::clock::now();
  fs::last_write_time(used, now - std::chrono::hours(2));
  fs::last_write_time(large, now - std::chrono::hours(1));
  for (const char* type : {"i16", "u16"}) check_against_cube(squares(type));
  CHECK_FALSE(fs::exists(large));
  CHECK(is_native_cached(squares("i16")));
  CHECK(is_native_cached(squares("u16")));
}

TEST_CASE("shared work with a race is refused", "[engine]") {
  using native::Footprint;
  const auto check = [](auto add) {
    native::SharedLoops loops;
    add(loops);
    loops.check();
  };
  const auto run_of = [](long origin, long count) { return Footprint{0, true, origin, {}, {{count, 1}}}; };
  CHECK_NOTHROW(check([&](auto& loops) { loops.add_halves(3, {run_of(0, 8)}); }));
  CHECK_THROWS_AS(check([&](auto& loops) { loops.add_halves(3, {run_of(0, 9)}); }), ClaimFailed);
  CHECK_NOTHROW(
      check([&](auto& loops) { loops.add_calls({{run_of(8, 8)}, {run_of(16, 8)}, {run_of(0, 8)}}); }));
  CHECK_THROWS_AS(
      check([&](auto& loops) { loops.add_calls({{run_of(8, 8)}, {run_of(16, 8)}, {run_of(1, 8)}}); }),
      ClaimFailed);

  // Two calls write one column.
  Plan plan{.level = 20, .procedures = {{20, {PermuteStep{native::first_dimensions(20), 1}}}}};
  plan.routines = {{{{Base::I64, 20}, {Base::I64, 20}}, {Stage{0, {0}, {1}}}, {0}, {1}}};
  plan.main = {plan.routines[0].columns, {CallGroup{0, {{{0}, {1}}, {{0}, {1}}}}}, {0}, {1}};
  CHECK_THROWS_AS(NativeKernel(plan), ClaimFailed);
}

TEST_CASE("the engine works with no cache folder", "[engine]") {
  const TempFolder folder;
  const Variable cache("TIEZIP_CACHE", folder.write("file", "") + "/cache");
  check_against_cube(squares("f32"));
  CHECK_FALSE(is_native_cached(squares("f32")));
}

TEST_CASE("a missing or failing compiler is an error", "[engine]") {
  const TempFolder folder;
  const Variable missing("CXX", folder.path("none"));
  CHECK_FALSE(has_native_compiler());
  CHECK_THROWS_AS(NativeKernel(squares("i8")), Error);
  const Variable failing("CXX", "false");
  CHECK(has_native_compiler());
  CHECK_THROWS_AS(NativeKernel(squares("i8")), Error);
}

TEST_CASE("what has no fixed size is refused with a reason", "[engine]") {
  CHECK(native_refusal(squares("rat")) == "rat has no fixed size");
  CHECK(native_refusal(plan_of("f x = x + 99999999999999999999", "f", "int", 2)) ==
        "an int constant does not fit 64 bits");
  CHECK_FALSE(native_refusal(squares("int")));
}

TEST_CASE("an int that does not fit is reported, on any thread, and forgotten by the next run", "[engine]") {
  const Plan plan = plan_of("import \"paper.pwl\"", "sms", "int", 15);
  NativeKernel kernel(plan);
  std::vector<Column> inputs = random_inputs(plan, 0);
  std::vector<Column> outputs = columns_for(plan, plan.main.outputs);
  for (const int threads : {1, 3}) {
    for (const int bits : {32, 64, 20}) {
      const Value large = Value::of(shift_left(Integer(1), bits));
      inputs[0].set(30000, large);
      CHECK(kernel.run(inputs, outputs, threads) ==
            (bits == 20 ? NativeOutcome::Done : NativeOutcome::IntOverflow));
      CHECK(inputs[0].get(30000) == large);
    }
  }
}

TEST_CASE("the generated code takes arrays of any alignment", "[engine]") {
  const Plan plan = plan_of("import \"paper.pwl\"", "inv", "c128", 14);
  // With so small a cache it would stream its stores, which need alignment.
  const NativeOptions options{.cache_bytes = 256};
  const std::vector<Column> inputs = random_inputs(plan, 0);
  std::vector<Column> expected = columns_for(plan, plan.main.outputs);
  REQUIRE(NativeKernel(plan, options).run(inputs, expected, 1) == NativeOutcome::Done);

  const native::Library library =
      native::Compiler::find()->load(native::generate(plan, native::this_machine(options)).text);
  const std::size_t bytes = inputs[0].size() * inputs[0].element_bytes();
  std::vector<double> memory(2 * bytes / sizeof(double) + 3);
  const std::array<void*, 2> columns = {&memory[1], &memory[3 + bytes / sizeof(double)]};
  std::memcpy(columns[0], inputs[0].data(), bytes);
  void* state = reinterpret_cast<void* (*)()>(library.symbol("tiezip_create"))();
  CHECK(reinterpret_cast<int (*)(void*, void* const*, int)>(library.symbol("tiezip_run"))(
            state, columns.data(), 2) == 0);
  reinterpret_cast<void (*)(void*)>(library.symbol("tiezip_destroy"))(state);
  CHECK(std::memcmp(columns[1], expected[0].data(), bytes) == 0);
}

}  // namespace tiezip::test
