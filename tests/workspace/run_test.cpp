#include "workspace/run.hpp"

#include "exec/data/output.hpp"
#include "rewriter/base/budget.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/random_family.hpp"
#include "tests/support/random_general.hpp"
#include "workspace/specs.hpp"

namespace tiezip {
namespace {

std::string text_of(const RunResult& result) {
  std::string text;
  write_text(result.values, ' ', [&](std::string_view bytes) { text += bytes; });
  return text;
}

RunResult run_on(Engine engine, const Spec& spec, RunRequest request) {
  request.engine = engine;
  return run_function(spec, request);
}

TEST_CASE("compositions run on the cube as the evaluator has them") {
  const auto spec = test::spec_from(R"(
import "transforms.pwl"
rev [x] = [x]
rev (p | q) = rev q | rev p
scale c [x] = [c * x]
scale c (p | q) = scale c q | scale c p
both p = (wht p, rev (wht p) + p)
twice p = (p, p)
blend p q r = rev (p * q) - r + iota r
places p = iota p + len p
by_three p = scale 3 p
pair x y = (x, x == y)
pairs p q = rev (pair p (rev q))
either p q = if len p > 2 then rev q else wht p
constant p = pi0 1 (rev p)
)");
  for (const char* function : {"convolve", "both", "twice", "blend", "places", "by_three", "pairs", "either",
                               "constant", "id", "(*)"}) {
    for (const int level : {0, 1, 5}) {
      CAPTURE(function, level);
      const RunRequest request{function, RandomData{level, 3}, parse_scalar_type("mod257")};
      CHECK(text_of(run_on(Engine::Cube, *spec, request)) ==
            text_of(run_on(Engine::Evaluator, *spec, request)));
    }
  }
}

TEST_CASE("a scalar argument may come from the whole list") {
  const auto spec = test::spec_from(R"(
scale c [x] = [c * x]
scale c (p | q) = scale c q | scale c p
by_length p = scale (len p) p
by_first p = scale (first p) p
)");
  for (const char* function : {"by_length", "by_first"})
    CHECK(text_of(run_function(*spec, {function, GivenData{DataText{"4 1 2 3"}}})) == "12\n8\n4\n16\n");
}

TEST_CASE("random lists get the levels that the function needs") {
  const auto spec = test::spec_from("f p q = len (inv p + (q | q))");
  CHECK(text_of(run_function(*spec, {"f", RandomData{2}})) == "8\n");
}

TEST_CASE("a huge power in a branch that is not taken does no harm") {
  const auto spec = test::spec_from("f x = if x < 99 then 2 ^ x else if x > 200 then 0 else shl 1 (x - 99)");
  const RunRequest request{"f", GivenData{DataText{"3 1000000000000 100 0"}}};
  CHECK(text_of(run_on(Engine::Cube, *spec, request)) == "8\n0\n2\n1\n");
}

TEST_CASE("native agrees with the evaluator and the cube on random families") {
  int compared = 0;
  for (std::uint64_t seed = 0; compared < 12; ++seed) {
    const test::RandomFamily family = test::random_family(seed);
    if (contains(family.type, "rat") || contains(family.type, "int")) continue;
    const int level = compared == 11 ? 15 : compared;
    ++compared;
    CAPTURE(family.source, level);
    const auto spec = test::spec_from(family.source);
    RunRequest request{family.function, RandomData{level, seed}, parse_scalar_type(family.type)};
    const std::string expected = text_of(run_on(Engine::Evaluator, *spec, request));
    const Traffic counted = *run_on(Engine::Cube, *spec, request).traffic;
    for (request.threads = 1; request.threads <= 3; ++request.threads) {
      const RunResult native = run_on(Engine::Native, *spec, request);
      CHECK((text_of(native) == expected));
      CHECK(native.traffic->rounds == counted.rounds);
      CHECK(native.traffic->messages == counted.messages);
    }
  }
}

void check_engines(const Spec& spec, const RunRequest& request) {
  const std::string expected = text_of(run_on(Engine::Evaluator, spec, request));
  const RunResult cube = run_on(Engine::Cube, spec, request);
  const RunResult native = run_on(Engine::Native, spec, request);
  CHECK((text_of(cube) == expected));
  CHECK((text_of(native) == expected));
  CHECK(!native.traffic->bound);
  CHECK(native.traffic->rounds == cube.traffic->rounds);
  CHECK(native.traffic->messages == cube.traffic->messages);
}

TEST_CASE("general functions run on both engines, whatever their result", "[general]") {
  const auto spec = open_spec(test::source_path("tests/exec/specs/general.pwl"));
  for (const char* function : {"bitonic", "batcher", "lf (+) 0", "argmax", "karatsuba", "wander", "spread"}) {
    CAPTURE(function);
    check_engines(*spec, {function, RandomData{7, 1}, Base::I32});
  }
  int compared = 0;
  for (std::uint64_t seed = 0; compared < 4; ++seed) {
    const test::RandomGeneral random = test::random_general(seed);
    if (random.type == "int") continue;
    CAPTURE(random.source);
    check_engines(*test::spec_from(random.source), {"main", RandomData{compared++, seed}});
  }
}

TEST_CASE("a general function takes lists of unequal lengths, and batches", "[general]") {
  const auto spec = open_spec(test::source_path("tests/exec/specs/general.pwl"));
  const RunRequest unequal{"ranks", GivenData{DataText{"1 3 5 7 9 11 13 15"}, DataText{"6 14"}}};
  CHECK(text_of(run_on(Engine::Cube, *spec, unequal)) == "3\n7\n");

  const test::TempFolder folder;
  std::string header = "{'descr': '|u1', 'fortran_order': False, 'shape': (3, 2), }";
  header.resize(117, ' ');
  const std::string rows =
      folder.write("rows.npy", std::string("\x93NUMPY\1\0\x76\0", 10) + header + "\n\1\2\4\3\5\7");
  const RunResult totals = run_function(*spec, {"total", GivenData{DataFile{rows}}});
  CHECK(totals.engine == Engine::Cube);
  CHECK(text_of(totals) == "# tiezip: 3 lists of length 1\n3\n\n7\n\n12\n");
}

TEST_CASE("a missing root of unity fails a run only if the data lead to it", "[general]") {
  const auto spec = test::spec_from("f p = if first p == 0 then roots p else p + 1");
  const auto request = [](const char* values) {
    return RunRequest{"f", GivenData{DataText{values}}, parse_scalar_type("mod7")};
  };
  for (const Engine engine : {Engine::Cube, Engine::Native, Engine::Evaluator}) {
    CHECK(text_of(run_on(engine, *spec, request("1 2 3 4"))) == "2\n3\n4\n5\n");
    CHECK_THROWS_AS(run_on(engine, *spec, request("0 2 3 4")), Error);
  }
}

TEST_CASE("a cancelled run stops and leaves no file") {
  const test::TempFolder folder;
  std::atomic<bool> cancelled = false;
  RunRequest request{.function = "sms",
                     .data = RandomData{8},
                     .engine = Engine::Cube,
                     .output = folder.path("out.npy"),
                     .trace = folder.path("trace.csv"),
                     .cancelled = &cancelled};
  request.progress = [&](std::string_view task, std::uint64_t done, std::uint64_t /*total*/) {
    if (task == "running" && done == 3) cancelled = true;
  };
  CHECK_THROWS_AS(run_function(*test::spec_from("import \"paper.pwl\""), request), Stopped);
  CHECK(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace tiezip
