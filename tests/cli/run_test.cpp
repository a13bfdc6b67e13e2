#include <bit>
#include <sstream>

#include <nlohmann/json.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip::test {
namespace {

using Arguments = std::vector<std::string>;
using Json = nlohmann::json;

Outcome run(const std::string& spec, Arguments arguments, const Surroundings& surroundings = {}) {
  arguments.insert(arguments.begin(), {"run", source_path("library/" + spec + ".pwl")});
  return run_tiezip(arguments, surroundings);
}

Json summary(const std::string& spec, Arguments arguments) {
  arguments.emplace_back("--json");
  const Outcome outcome = run(spec, arguments);
  INFO(outcome.err);
  REQUIRE(outcome.exit == 0);
  return Json::parse(outcome.out);
}

TEST_CASE("--tune takes the native engine, changes no value, and is refused where it means nothing") {
  const Json tuned = summary("transforms", {"wht", "--values", "1 0 1 0 0 1 1 0", "--tune", "0.001"});
  CHECK(tuned["engine"] == "native");
  CHECK(tuned["values"] == Json{"4", "2", "0", "-2", "0", "2", "0", "2"});
  CHECK_CONTAINS(run("paper", {"sms", "--random", "2", "--tune", "1", "--engine", "cube"}).err,
                 "only the native engine");
  CHECK_CONTAINS(run("paper", {"sms", "--random", "2", "--tune", "1", "--type", "rat"}).err, "no effect");
  for (const char* seconds : {"-1", "nan", "soon"})
    CHECK(run("paper", {"sms", "--random", "2", "--tune", seconds}).exit == 2);
}

TEST_CASE("run reports the paper's example") {
  Json result = summary("paper", {"sms", "--values", "4 1 3 7", "--threads", "2", "--repeat", "3"});
  CHECK(result.erase("seconds") == 1);
  CHECK(result ==
        Json::parse(R"({"engine": "cube", "type": "int", "n": 2, "rounds": 4, "bound": 4, "messages": 14,
                                  "threads": 2, "compile_seconds": 0, "values": ["57", "57", "57", "57"]})"));
}

TEST_CASE("run takes its type from the data, and its data from standard input") {
  CHECK(run("paper", {"sum", "--input", "-"}, {"1/2\n1/3\n"}).out == "5/6\n5/6\n");
  CHECK(run("paper", {"sum", "--values", "[0.5, 1]", "--output", "-"}).out == "1.5\n1.5\n");
  CHECK(run("paper", {"sum", "--values", "200 100", "--type", "u8"}).out == "44\n44\n");
  CHECK(run("paper", {"rev", "--input", "-"}, {"x,y\n1,2\n3,4\n"}).out == "3, 4\n1, 2\n");
  CHECK(
      run("transforms", {"convolve", "--values", "1 2 0 0", "--values", "3 4 0 0", "--type", "mod17"}).out ==
      "3\n10\n8\n0\n");
}

TEST_CASE("each row of a two-dimensional file is a list") {
  const TempFolder folder;
  const std::string header = "{'descr': '|u1', 'fortran_order': False, 'shape': (3, 2), }\n";
  const std::string file =
      folder.write("in.npy", std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' +
                                 header + "\1\2\3\4\5\6");
  CHECK(run("scans", {"fold (+)", "--input", file}).out == "# tiezip: 3 lists of length 1\n3\n\n7\n\n11\n");
  CHECK(run("paper", {"rev", "--input", file, "--output", folder.path("out.npy")}).exit == 0);
  CHECK_CONTAINS(folder.read("out.npy"), "'shape': (3, 2)");
  CHECK(folder.read("out.npy").ends_with("\2\1\4\3\6\5"));
}

TEST_CASE("the trace shows a lawful cube") {
  const TempFolder folder;
  for (const char* function : {"rev", "rr", "max", "sms", "fft", "ls", "FFT'", "ls . rr"}) {
    CAPTURE(function);
    const Json result = summary("paper", {function, "--random", "5", "--trace", folder.path("trace.csv")});
    std::istringstream trace(folder.read("trace.csv"));
    std::string header;
    std::getline(trace, header);
    CHECK(header == "round,from,to");
    std::map<std::pair<unsigned, unsigned>, unsigned> partners;
    std::map<std::pair<unsigned, unsigned>, int> sent;
    unsigned rounds = 0;
    char comma = 0;
    for (unsigned round = 0, from = 0, to = 0; trace >> round >> comma >> from >> comma >> to;) {
      CHECK((round == rounds || round + 1 == rounds));
      rounds = round + 1;
      CHECK(std::has_single_bit(from ^ to));
      CHECK(partners.try_emplace({round, from}, to).first->second == to);
      CHECK(partners.try_emplace({round, to}, from).first->second == from);
      CHECK(++sent[{round, from}] == 1);
    }
    CHECK(result["rounds"] == rounds);
    CHECK(result["messages"] == sent.size());
  }
}

TEST_CASE("auto takes an engine that can run the function") {
  const Json general = summary("scans", {"lf (+) 0", "--values", "1 2 3 4"});
  CHECK(general["engine"] == "cube");
  CHECK(general["bound"].is_null());
  CHECK(general["values"] == Json::array({"1", "3", "6", "10"}));
  CHECK(run("adders", {"ripple false", "--values", "1 1", "--values", "1 0"}).out ==
        "false\nfalse\n\ntrue\n");

  const TempFolder folder;
  const Outcome alone =
      run("paper", {"sum", "--values", "1 2"}, {.environment = {{"PATH", folder.path()}, {"CXX", ""}}});
  CHECK(alone.out == "3\n3\n");
  CHECK_CONTAINS(alone.err, "no C++ compiler");
  CHECK(std::ranges::count(alone.err, '\n') == 1);
}

TEST_CASE("auto leaves native for the cube when an int overflows") {
  CHECK(summary("paper", {"sms", "--values", "3 4", "--engine", "native"})["values"][0] == "19");
  CHECK(summary("paper", {"sms", "--values", "3 4", "--repeat", "2000"})["engine"] == "native");
  const Json result = summary("paper", {"sms", "--values", "10000000000 1", "--repeat", "2000"});
  CHECK(result["engine"] == "cube");
  CHECK(result["values"][0] == "100000000000000000001");
}

TEST_CASE("bad input gets its cause and leaves no file") {
  const TempFolder data;
  const std::string whole = data.path("whole.npy");
  REQUIRE(run("paper", {"id", "--values", "1 300 3 4", "--output", whole}).exit == 0);
  const std::string cut = data.write("cut.npy", data.read("whole.npy").substr(0, 140));
  struct Case {
    std::string spec;
    Arguments arguments;
    std::string cause;
  };
  for (Case each : std::vector<Case>{
           {"paper", {"sms", "--values", "1 2 3 4 5"}, "the nearest are 4 and 8"},
           {"paper", {"sms", "--input", data.write("empty.txt", "\n")}, "is empty"},
           {"paper", {"sms", "--input", data.path("absent.txt")}, "cannot read"},
           {"paper", {"sms", "--input", cut}, "is cut off"},
           {"paper",
            {"sms", "--input", data.write("a.txt", "1\n300\n"), "--type", "u8"},
            "a.txt:2:1: error: 300 is outside"},
           {"paper", {"sms", "--input", whole, "--type", "i8"}, "outside the type i8"},
           {"paper", {"sms", "--random", "40"}, "of memory"},
           {"paper", {"sms", "--random", "64"}, "no memory holds"},
           {"paper", {"sms"}, "takes 1 list, but is given 0"},
           {"paper", {"sms", "--values", "1/2 1"}, "cannot hold the type rat"},
           {"paper", {"sms", "--values", "10000000000 1"}, "does not fit 64 bits"},
           {"paper", {"fft", "--random", "3", "--type", "mod13"}, "no root of unity"},
           {"transforms", {"convolve", "--values", "1 2", "--values", "1 2 3 4"}, "unequal levels"},
           {"sorting", {"batcher", "--random", "40"}, "of memory"},
           {"ntt", {"pad . fft . pad", "--random", "2", "--type", "mod13"}, "no root of unity"}}) {
    const TempFolder folder;
    each.arguments.insert(each.arguments.end(),
                          {"--output", folder.path("out.npy"), "--trace", folder.path("trace.csv")});
    const Outcome outcome = run(each.spec, each.arguments);
    CHECK_CONTAINS(outcome.err, each.cause);
    CHECK(outcome.exit == 2);
    CHECK(outcome.out.empty());
    CHECK(std::filesystem::is_empty(folder.path()));
  }
}

TEST_CASE("bindings that build on each other give the values of the evaluator") {
  std::string text = "import \"paper.pwl\"\nf v0 = (v24, inv v9 - v8)\n  where v1 = rr v0 + iota v0\n";
  for (int i = 2; i <= 24; ++i) {
    const auto v = [&](int back) { return "v" + std::to_string(i - back); };
    text += "        " + v(0) + " = " + std::array{"rev ", "sum ", "ls "}[i % 3] + v(1) + " * len v0 + " +
            v(1) + " - " + v(2) + "\n";
  }
  const TempFolder folder;
  const std::string spec = folder.write("bindings.pwl", text);
  const auto values_on = [&](const std::string& engine) {
    const Outcome outcome =
        run_tiezip({"run", spec, "f", "--random", "4", "--type", "i64", "--engine", engine});
    REQUIRE(outcome.exit == 0);
    return outcome.out;
  };
  CHECK(values_on("cube") == values_on("evaluator"));
}

TEST_CASE("run refuses what the function, the engine or the limits cannot take") {
  const TempFolder folder;
  const std::string spec = folder.write("evens.pwl", "evens (p >< q) = p\n");
  CHECK_CONTAINS(run_tiezip({"run", spec, "evens", "--values", "1"}).err, "needs at least 2");
  CHECK_CONTAINS(run("paper", {"sms", "--values", "10000000000 1", "--engine", "native"}).err,
                 "does not fit 64 bits");
  CHECK_CONTAINS(run("paper", {"sms", "--values", "1/2 1", "--engine", "native"}).err, "cannot run this");
}

}  // namespace
}  // namespace tiezip::test
