#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/commands.hpp"

// The faults that users of similar tools report, and files as people have them.
namespace tiezip::test {
namespace {

using Json = nlohmann::json;

constexpr const char* kSpec = R"(import "scans.pwl"
import "transforms.pwl"
rev [x]     = [x]
rev (p | q) = rev q | rev p
with_first p = (p, first p)
divide x y = (x // y, x % y)
partial return class = if class < 1 then 0 else 2 + return (class - 1)
compose (a, b) (c, d) = (a * c, b * c + d)
)";

struct Project {
  Outcome run(const Arguments& arguments, const std::string& engine = "evaluator") const {
    const Arguments command = Arguments{"run", spec, "--engine", engine} + arguments;
    return engine == "mpi" ? on_ranks(2, Arguments{tiezip_program()} + command) : run_tiezip(command);
  }
  Outcome reverse(const std::string& text) const {
    return run({"rev", "--input", folder.write("data", text)});
  }
  Outcome verify(const std::string& claims, const std::string& seconds = "120") const {
    return run_tiezip({"verify", folder.write("claims.pwl", "import \"spec.pwl\"\n" + claims), "--no-cache",
                       "--json", "--timeout", seconds});
  }
  void compare(const std::string& task) const {
    succeeds(run_program("/usr/bin/python3", {source_path("tests/cli/references.py"), task, tiezip_program(),
                                              spec, folder.path()}));
  }

  TempFolder folder;
  std::string spec = folder.write("spec.pwl", kSpec);
};

Arguments engines() {
#ifdef TIEZIP_HAS_MPI
  return {"evaluator", "cube", "native", "mpi"};
#else
  return {"evaluator", "cube", "native"};
#endif
}

Json last_result(const Outcome& outcome) { return Json::parse(outcome.out).at("results").back(); }

void refused(const Outcome& outcome, const std::string& cause) {
  CHECK(outcome.exit == 2);
  CHECK(outcome.out.empty());
  CHECK_CONTAINS(outcome.err, cause);
}

}  // namespace

TEST_CASE("NumPy's files are read in every layout, and NumPy reads ours", "[faults]") {
  Project().compare("files");
}

TEST_CASE("the transforms have the sign, scale, order and root of NumPy and SymPy", "[faults]") {
  Project().compare("transforms");
}

TEST_CASE("a number that may be one value or two is refused, even where pairs would do", "[faults]") {
  const Project project;
  for (const char* text : {"1\u00A0234\n2\u00A0345\n", "7\n-1\u202F234\u202F567.5\n", "1\240234",
                           "1'234\n2'345\n", "1 000\n2 500\n", "1 500;2 300", "7\t-1 500.5\n8\t2 300",
                           "\"1 500\"", "1,500, 2,300", "Total Price\n1 500\n2 300"})
    refused(project.reverse(text), "thousands separator");
  for (const char* text : {"Preis, Euro\n1,5\n2,3", "[1,5; 2,5]", "[1,5 2,5]", "1,5\n-0,25\n"})
    refused(project.reverse(text), "decimal comma");
  for (const char* text : {"[1. -2.j 3. -4.j]", "1 +2j\n3 +4j\n"})
    refused(project.reverse(text), "imaginary part");
  for (const char* text : {"a,b\n1,\n,2\n", "1\t\t3\n4\t5\t", "1;2;\n;3;4\n"})
    refused(project.reverse(text), "a value is missing");
  refused(project.reverse("1,5\n1,25\n"), "data:1:1: error: `1,5` could be 2 values or one number");
  refused(project.run({"rev", "--values", "1,5\n1,25", "--type", "f64"}), "decimal comma");
  CHECK(project.run({"rev", "--values", "1,5\n1,25", "--type", "(int, int)"}).out == "1, 25\n1, 5\n");
}

TEST_CASE("what only looks like such a number is read", "[faults]") {
  const Project project;
  for (const char* text : {"4\u00A01\u00A0300\u00A07", "4\u00A0\n1\n\u00A0300\n7", "004 001 300 007",
                           "[4,1,\n300,7]", "\t4\n1\t\n300\n7", ",4,\n,,\n,1,\n,300,\n,7,",
                           "'4','1','300','7'", "4 1 300; 7", "4,1,300, 7", "4  1 300  7"}) {
    CAPTURE(text);
    CHECK(project.reverse(text).out == "7\n300\n1\n4\n");
  }
  CHECK(project.reverse("4\u20031\u2028300\u20027").out == "300 7\n4 1\n");
  CHECK(project.reverse("1\t\t2\n3000\t4\n").out == "3000 4\n1 2\n");
  CHECK(project.reverse("[(1,2) (3,4)]").out == "3, 4\n1, 2\n");
  CHECK(project.reverse("[(1, 5)]").out == "1 5\n");
  CHECK(project.reverse("[(1j), (2j)]").out == "0 + 2i\n0 + 1i\n");
  CHECK(project.reverse("1 -2j").out == "0 - 2i\n1 + 0i\n");
}

TEST_CASE("a text file of several lists reads back as several", "[faults]") {
  const Project project;
  const std::string rows =
      project.folder.write("rows.txt", "# tiezip: 2 lists of length 2\r\n1\r\n2\r\n3\r\n4\r\n");
  for (const std::string& engine : engines()) {
    succeeds(project.run({"psum", "--input", rows, "-o", project.folder.path(engine)}, engine));
    CHECK(project.folder.read(engine) == "# tiezip: 2 lists of length 2\n1\n3\n\n3\n7\n");
  }
  CHECK(project.run({"rev", "--input", project.folder.path("cube")}).out ==
        "# tiezip: 2 lists of length 2\n3\n1\n\n7\n3\n");
  CHECK_CONTAINS(project.reverse("3\n1\n\n7\n3\n").err, "start it with `# tiezip: 2 lists of length 2`");
  CHECK(project.reverse("3\n\n1\n\n7\n\n3\n").err.empty());
  refused(project.reverse("# tiezip: 2 lists of length 2\n1\n3\n"), "its first line announces");
}

TEST_CASE("a trace replaces no input, and a depfile holds no command", "[faults]") {
  const Project project;
  const std::string data = project.folder.write("data", "1 2");
  refused(project.run({"rev", "--input", data, "--trace", data}, "cube"), "would replace the input");
  CHECK(project.folder.read("data") == "1 2");
  refused(run_tiezip({"export", "schedule", project.folder.write("a;b.pwl", "same p = p\n"), "same", "-n",
                      "1", "--format", "json", "-o", project.folder.path("a.json"), "--depfile",
                      project.folder.path("a.d")}),
          "a depfile cannot name");
}

TEST_CASE("an export replaces its own header, and no other", "[faults]") {
  const Project project;
  const auto export_as = [&](const std::string& name) {
    return run_tiezip({"export", "schedule", project.spec, "rev", "-n", "1", "--type", "i64", "--format",
                       "cpp", "-o", project.folder.path(name)});
  };
  project.folder.write("mine.h", "int mine;\n");
  refused(export_as("mine.cpp"), "which tiezip did not write");
  CHECK(project.folder.read("mine.h") == "int mine;\n");
  succeeds(export_as("twice.cpp"));
  succeeds(export_as("twice.cpp"));
}

TEST_CASE("specs, certificates and schedules read the same however they were saved", "[faults]") {
  const Project project;
  const TempFolder& folder = project.folder;
  folder.write("a.pwl", "π₂ p = p ⋈ p\n  where q = p\ntheorem t p : inv (inv p) = p\n");
  folder.write("a.fp", "def f =\n  tl endef\n");
  folder.write("a.loop", "for i = 0 to 3\n  d[i] = d[i + 1]\n");
  succeeds(run_tiezip(
      {"export", "proof", folder.path("a.pwl"), "t", "--format", "json", "-o", folder.path("proof")}));
  succeeds(run_tiezip({"export", "schedule", project.spec, "psum", "-n", "1", "--type", "i64", "--format",
                       "json", "-o", folder.path("schedule")}));
  for (const Arguments& command : {Arguments{"eval", "π₂ [1]", "a.pwl"},
                                   {"fp", "f", "<1, 2>", "a.fp"},
                                   {"depend", "a.loop"},
                                   {"check", "proof"},
                                   {"run", "--values", "1 2", "schedule"}}) {
    const auto outcome = [&](const std::string& bytes) {
      Arguments arguments(command.begin(), command.end() - 1);
      arguments.insert(arguments.begin() + 1,
                       (command[0] == "run" ? "--schedule=" : "") + folder.write("saved", bytes));
      return run_tiezip(arguments);
    };
    CAPTURE(command[0]);
    const std::string clean = folder.read(command.back());
    const Outcome expected = outcome(clean);
    succeeds(expected);
    const std::string windows = boost::replace_all_copy(clean, "\n", "\r\n");
    std::string little = "\xFF\xFE";
    std::string big = "\xFE\xFF";
    for (const char16_t unit : boost::locale::conv::utf_to_utf<char16_t>(windows)) {
      little += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
      big += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
    }
    for (const std::string& bytes :
         {"\uFEFF" + windows, little, big, boost::replace_all_copy(clean, "  ", "\t"),
          boost::replace_all_copy(clean, " ", "\u00A0")})
      CHECK(boost::replace_all_copy(outcome(bytes).out, "\u00A0", " ") == expected.out);
    refused(outcome("\xA0" + clean), "Latin-1");
    refused(outcome(little + "x"), "UTF-16 that is damaged or cut off");
  }
}

TEST_CASE("a claim that is not settled says so, with exit 3 and no counterexample", "[faults]") {
  const Project project;
  const auto verdict = [&](const std::string& claims, const std::string& seconds) {
    const Outcome outcome = project.verify(claims, seconds);
    CHECK(outcome.exit == 3);
    CHECK(last_result(outcome)["counterexample"].is_null());
    return last_result(outcome)["verdict"];
  };
  CHECK(verdict("theorem t x p : x < x => rev p = p", "120") == "vacuous");
  CHECK(verdict("theorem t (x y z : int) : x > 0, y > 0, z > 0 => x*x*x + y*y*y != z*z*z", "0.3") ==
        "unknown");
  // Z3 knows nothing of the sine, and so has a model.
  CHECK(verdict("theorem t (x : f64) : not (sin x > 2)", "120") == "unknown");
  const Json circle = verdict(R"(theorem there p : rev (inv p) = inv (rev p)
theorem back p : inv (rev p) = rev (inv p)
theorem grows p : p = rev (rev p)
theorem t (p : [int]) : (2 ^ len (rev (inv p))) % 15 == 1 || len p < 4)",
                              "0.5");
  CHECK((circle == "checked" || circle == "unknown"));
}

TEST_CASE("division rounds down, and by zero gives zero, in the prover and on every engine", "[faults]") {
  const Project project;
  succeeds(
      project.verify("theorem t (x y : int) : x = 7, y = -2 => (divide x y, x // (y + 2)) = ((-4, -1), 0)"));
  for (const std::string& engine : engines())
    CHECK(project.run({"divide", "--values", "7 7", "--values", "[-2 0]"}, engine).out == "-4 -1\n0 7\n");
}

TEST_CASE("a scan of an operator that does not commute is the sequential one on any threads", "[faults]") {
  const Project project;
  std::string maps;
  std::string expected;
  std::uint32_t slope = 1;
  std::uint32_t offset = 0;
  for (std::uint32_t i = 0; i < 1U << 15; ++i) {
    const std::uint32_t factor = 2 * i + 3;
    slope *= factor;
    offset = offset * factor + i;
    maps += std::to_string(factor) + ' ' + std::to_string(i) + '\n';
    expected += std::to_string(slope) + ' ' + std::to_string(offset) + '\n';
  }
  const Arguments scan{"cubescan compose", "--input", project.folder.write("maps", maps),
                       "--type",           "u32",     "--threads"};
  for (const char* engine : {"cube", "native"}) {
    for (const char* threads : {"1", "3", "8"}) {
      CAPTURE(engine, threads);
      CHECK((project.run(scan + Arguments{threads}, engine).out == expected));
    }
  }
}

TEST_CASE("a length that cannot run is refused with those that can", "[faults]") {
  const Project project;
  refused(project.reverse("1 2 3 4 5 6 7 8 9 10"), "the nearest are 8 and 16");
  refused(project.reverse(""), "no elements");
  for (const std::string& engine : engines()) {
    CHECK(project.run({"psum", "--values", "5"}, engine).out == "5\n");
    refused(project.run({"fft", "--random", "8", "--type", "mod641"}, engine),
            "the longest length it can transform is 128");
  }
}

TEST_CASE("another kind of processor does not take this one's kernel from the cache", "[faults]") {
  const Project project;
  const auto compiles = [&](const Arguments& prefix) {
    const Outcome outcome = run_program("env",
                                        prefix + Arguments{tiezip_program(), "run", project.spec, "psum",
                                                           "--values", "1 2", "--engine", "native", "--json"},
                                        {.environment = {{"TIEZIP_CACHE", project.folder.path("cache")}}});
    succeeds(outcome);
    CHECK(Json::parse(outcome.out)["values"] == Json::array({"1", "3"}));
    return Json::parse(outcome.out)["compile_seconds"] > 0;
  };
  CHECK(compiles({}));
  CHECK_FALSE(compiles({}));
  const Arguments elsewhere{"unshare",
                            "--map-root-user",
                            "--mount",
                            "sh",
                            "-c",
                            R"(mount --bind "$0" /proc/cpuinfo && exec "$@")",
                            project.folder.write("cpuinfo", "flags : fpu sse2\n")};
  if (run_program("env", elsewhere + Arguments{"true"}).exit == 0) {
    CHECK(compiles(elsewhere));
  } else {
    WARN("namespaces are not permitted here, so no other processor can be shown");
  }
}

TEST_CASE("a full disk or a kill while writing leaves the older file whole", "[faults]") {
  const TempFolder folder;
  const Project project;
  const auto write = [&](const std::string& script, const std::string& level) {
    return run_program("bash",
                       {"-c", script, "bash", tiezip_program(), "run", project.spec, "id", "--random", level,
                        "--type", "f64", "--engine", "cube", "-o", folder.write("out.txt", "old")});
  };
  fails(write(R"(ulimit -f 8; exec "$@")", "12"), "cannot write", folder, 1);
  CHECK(folder.read("out.txt") == "old");
  const Outcome killed = write(R"sh("$@" &
until (($(sed -n 's/^wchar: //p' /proc/$!/io) > 65536)) || ! kill -0 $!; do :; done
kill -KILL $!; wait $!)sh",
                               "23");
  CHECK(killed.exit == 128 + 9);
  CHECK(folder.read("out.txt") == "old");
}

TEST_CASE("paths with spaces and quotes work, and so do names that C++ reserves", "[faults]") {
  const TempFolder folder;
  const std::string odd = "a b'c\"d $e\\/";
  const Outcome outcome = run_tiezip(
      {"run", folder.write(odd + "s p.pwl", kSpec), "return", "--input", folder.write(odd + "i'n", "1 3"),
       "--engine", "native", "-o", folder.path(odd + "o\"ut")},
      {.environment = {{"TMPDIR", folder.path(odd)}, {"TIEZIP_CACHE", folder.path(odd + "cache")}}});
  succeeds(outcome);
  CHECK(folder.read(odd + "o\"ut") == "2\n6\n");
}

}  // namespace tiezip::test
