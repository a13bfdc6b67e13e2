#include <csignal>
#include <future>
#include <set>
#include <sstream>

#include "rewriter/values/storage.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/commands.hpp"
#include "tests/support/plans.hpp"
#include "workspace/specs.hpp"

namespace tiezip::test {
namespace {

std::string sample(const std::string& name) { return source_path("tests/cli/schedules/" + name); }

struct Use {
  std::string function;
  std::string type;
  int level;

  Arguments of_spec() const {
    return Arguments{sample("functions.pwl"), function} +
           (type.empty() ? Arguments{} : Arguments{"--type", type});
  }
  Arguments exporting(const std::string& format, const std::string& path) const {
    return Arguments{"export", "schedule"} + of_spec() +
           Arguments{"-n", std::to_string(level), "--format", format, "-o", path};
  }
  Arguments random_data() const { return {"--random", std::to_string(level), "--seed", "7"}; }
  Arguments running() const { return Arguments{"run"} + of_spec() + random_data(); }
};

std::string output_of(const Outcome& outcome) {
  succeeds(outcome);
  return outcome.out;
}

// With Debian's Python, which has its jsonschema.
Outcome read_back(const Arguments& arguments) {
  return run_program("/usr/bin/python3", Arguments{sample("read_back.py")} + arguments);
}

std::multiset<std::string> lines_of(const std::string& text) {
  std::istringstream stream(text);
  std::multiset<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.insert(line);
  return lines;
}

std::string bytes_of(const Column& column) {
  return {static_cast<const char*>(column.data()), column.size() * storage_bytes(column.type())};
}

Outcome build_caller(const TempFolder& folder, const std::string& c, const std::string& cxx) {
  const Outcome object = run_program(c, {"-std=c99", "-Wall", "-pedantic", "-Werror", "-I", folder.path(),
                                         "-c", sample("caller.c"), "-o", folder.path(c + ".o")});
  Arguments arguments{"-O2", "-march=native", "-fopenmp", folder.path(c + ".o"), "-o", folder.path(c)};
  for (const char* source : {"fft.cpp", "product.cpp", "survey.cpp", "sums.cpp"})
    arguments.push_back(folder.path(source));
  return object.exit == 0 ? run_program(cxx, arguments) : object;
}

}  // namespace

TEST_CASE("a schedule fits the schema, and replays as the evaluator runs its spec", "[schedules]") {
  const TempFolder folder;
  Arguments check{"schema", source_path("docs/schedule.schema.json"), sample("version1_route.json")};
  for (const Use& use : std::vector<Use>{{"tour", "mod17", 3},
                                         {"survey", "", 2},
                                         {"ripple false", "", 2},
                                         {"convolve", "complex", 2},
                                         {"rooted", "mod5", 3},
                                         {"lf (+) 0.1", "f32", 0}}) {
    const std::string file = check.emplace_back(folder.path(std::to_string(check.size())));
    succeeds(run_tiezip(use.exporting("json", file)));
    CHECK(output_of(run_tiezip(Arguments{"run", "--schedule", file} + use.random_data())) ==
          output_of(run_tiezip(use.running() + Arguments{"--engine", "evaluator"})));
  }
  succeeds(read_back(check));
  std::string text = folder.read("3");
  check.back() = folder.write("3", text.replace(text.find("\"exchange\""), 10, "\"swap\""));
  CHECK_CONTAINS(read_back({check[0], check[1], check.back()}).err, "ValidationError");
}

TEST_CASE("a stored schedule of version 1 runs on each engine", "[schedules]") {
  const auto [file, use] = GENERATE(std::pair("version1.json", Use{"tour", "mod17", 3}),
                                    std::pair("version1_route.json", Use{"weave", "mod17", 4}));
  const std::string expected = output_of(run_tiezip(use.running() + Arguments{"--engine", "evaluator"}));
  const Arguments replay = Arguments{"run", "--schedule", sample(file)} + use.random_data();
  for (const char* engine : {"cube", "native"})
    CHECK(output_of(run_tiezip(replay + Arguments{"--engine", engine})) == expected);
#ifdef TIEZIP_HAS_MPI
  CHECK(output_of(on_ranks(2, Arguments{tiezip_program()} + replay + Arguments{"--engine", "mpi"})) ==
        expected);
#endif
}

TEST_CASE("a replay refuses data and options that do not suit the schedule", "[schedules]") {
  const TempFolder folder;
  const Arguments replay{"run", "--schedule", sample("version1.json"), "-o", folder.path("out.txt")};
  succeeds(run_tiezip(Use{"twice", "u8", 3}.running() + Arguments{"-o", folder.path("pairs.npy")}));
  fails(run_tiezip(replay + Arguments{"--input", folder.path("pairs.npy")}), "2 values in each", folder, 1);
  fails(run_tiezip(replay + Arguments{"--values", "1 2 3 4"}), "needs exactly 8", folder, 1);
  fails(run_tiezip(replay + Arguments{"--random", "3", "--type", "f64"}), "is for mod17", folder, 1);
  fails(run_tiezip(replay + Arguments{"--random", "3", "--engine", "evaluator"}), "not a schedule", folder,
        1);
  fails(run_tiezip({"run", "--schedule", folder.path("pairs.npy"), "--random", "3"}), "not UTF-8", folder, 1);
}

TEST_CASE("GOAL, Perfetto and SVG hold the messages of the trace", "[schedules]") {
  const TempFolder folder;
  for (const Use& use :
       std::vector<Use>{{"tour", "mod17", 3}, {"(<) 3 . total -- <&\"", "i32", 4}, {"id", "", 0}}) {
    succeeds(run_tiezip(use.running() + Arguments{"--trace", folder.path("trace.csv")}));
    for (const char* format : {"goal", "perfetto", "svg"}) {
      succeeds(run_tiezip(use.exporting(format, folder.path("out"))));
      CHECK(lines_of("round,from,to\n" + output_of(read_back({format, folder.path("out")}))) ==
            lines_of(folder.read("trace.csv")));
    }
  }
}

TEST_CASE("an export that is refused leaves no file", "[schedules]") {
  const TempFolder folder;
  const std::string out = folder.path("out.cpp");
  const Use fft{"fft", "c64", 3};
  for (const char* format : {"goal", "perfetto", "svg"})
    fails(run_tiezip(Use{"fft", "c64", 30}.exporting(format, out)), "nodes", folder, 0);
  fails(run_tiezip(Use{"fft", "c64", 20}.exporting("goal", out)), "messages", folder, 0);
  fails(run_tiezip(Use{"rev", "rat", 3}.exporting("cpp", out)), "no fixed size", folder, 0);
  fails(run_tiezip(fft.exporting("cpp", out) + Arguments{"--name", "a();"}), "C functions", folder, 0);
  fails(run_tiezip(fft.exporting("cpp", folder.path("out.h"))), "header", folder, 0);
  fails(run_tiezip(fft.exporting("json", "-")), "needs a file", folder, 0);
  fails(run_tiezip(fft.exporting("mpi", out) + Arguments{"--ranks", "6"}), "power of two", folder, 0);
  std::filesystem::create_directory(folder.path("out.h"));
  fails(run_tiezip(fft.exporting("cpp", out)), "out.h", folder, 1);
}

TEST_CASE("C calls exports that GCC and Clang have built, and gets the evaluator's values", "[schedules]") {
  const TempFolder folder;
  const auto spec = open_spec(sample("functions.pwl"));
  std::map<std::string, std::vector<Column>> expected;
  for (const auto& [name, use] : std::map<std::string, Use>{{"fft", {"fft", "c128", 14}},
                                                            {"product", {"convolve", "mod998244353", 5}},
                                                            {"survey", {"survey", "", 5}}}) {
    succeeds(run_tiezip(use.exporting("cpp", folder.path(name + ".cpp")) + Arguments{"--name", name}));
    PlanTrial trial = plan_trial(*spec, use.function, use.type, use.level);
    for (std::size_t i = 0; i < trial.inputs.size(); ++i)
      folder.write(name + ".in" + std::to_string(i), bytes_of(trial.inputs[i]));
    expected[name] = std::move(trial.expected);
  }
  succeeds(run_tiezip(Use{"lf (+) 0", "int", 2}.exporting("cpp", folder.path("sums.cpp"))));
  auto with_clang = std::async(std::launch::async, [&] { return build_caller(folder, "clang", "clang++"); });
  for (const Outcome& built : {build_caller(folder, "gcc", "g++"), with_clang.get()}) {
    succeeds(built);
    CHECK(built.err.empty());
  }
  for (const char* compiler : {"gcc", "clang"}) {
    for (const char* mode : {"apart", "in place"}) {
      CHECK(output_of(run_program(folder.path(compiler), {folder.path(), mode})) ==
            "4 5 8 15 an int does not fit 64 bits\n");
      for (const auto& [name, columns] : expected) {
        std::vector<Column> found;
        for (const Column& column : columns) {
          const std::string bytes = folder.read(name + ".out" + std::to_string(found.size()));
          REQUIRE(bytes.size() == bytes_of(column).size());
          bytes.copy(static_cast<char*>(found.emplace_back(column.type(), column.size()).data()),
                     bytes.size());
        }
        INFO(compiler << ", " << mode << ": " << name);
        CHECK(are_same(found, columns));
      }
    }
  }
  CHECK(run_program(folder.path("gcc"), {folder.path(), "overflow"}).exit == 128 + SIGABRT);
}

#ifdef TIEZIP_HAS_MPI
TEST_CASE("an exported MPI program runs on 1, 2, 4 and 8 ranks", "[schedules][mpi]") {
  const TempFolder folder;
  const Use use{"survey", "", 5};
  const std::string program = folder.path("program");
  succeeds(run_tiezip(use.exporting("mpi", program + ".cpp")));
  succeeds(run_program("mpicxx", {"-fopenmp", program + ".cpp", "-o", program}));
  const Arguments inputs{"--input", folder.path("pairs.npy"), "--input", folder.path("flags.npy")};
  succeeds(run_tiezip(Use{"id", "(u8, f64)", 5}.running() + Arguments{"-o", inputs[1]}));
  succeeds(run_tiezip(Use{"id", "bool", 5}.running() + Arguments{"-o", inputs[3]}));
  succeeds(run_tiezip(Arguments{"run"} + use.of_spec() + inputs +
                      Arguments{"--engine", "evaluator", "-o", folder.path("expected.npy")}));
  const Arguments output{"--output", folder.path("out.npy")};
  for (const int ranks : {1, 2, 4, 8}) {
    succeeds(on_ranks(ranks, Arguments{program} + inputs + output));
    CHECK((folder.read("out.npy") == folder.read("expected.npy")));
    std::filesystem::remove(output[1]);
  }
  fails(on_ranks(3, Arguments{program} + inputs + output), "3 ranks, which is no power of two", folder, 5);
  fails(on_ranks(2, Arguments{program, "--input", inputs[3], "--input", inputs[1]} + output),
        "is not a .npy file of type and shape |u1 <f8 (32,)", folder, 5);
}
#endif

}  // namespace tiezip::test
