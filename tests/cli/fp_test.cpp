#include <deque>
#include <random>

#include <nlohmann/json.hpp>

#include "rewriter/fp/evaluator.hpp"
#include "rewriter/fp/parser.hpp"
#include "rewriter/fp/print.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/random_fp.hpp"

namespace tiezip::test {
namespace {

std::string applied(const std::string& function, const std::string& object) {
  fp::Program program;
  const fp::Expr f = fp::parse_function(program, {"function", function});
  return to_source(evaluate(program, f, fp::parse_object({"object", object})));
}

Outcome run_coral(std::vector<std::string> arguments, const std::string& input = "") {
  arguments.insert(arguments.begin(), {"fp", source_path("library/coral.fp")});
  return run_tiezip(arguments, {.input = input});
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST_CASE("each primitive and form of FP has its meaning", "[fp]") {
  const std::vector<std::array<std::string, 3>> cases = {
      {"2", "<a, \"b c\">", "\"b c\""},
      {"3", "<1, 2>", "⊥"},
      {"tl", "<1>", "<>"},
      {"tl", "<>", "⊥"},
      {"tlr", "<1, 2, 3>", "<1, 2>"},
      {"(aa atom)", "<1, <>, <1>>", "<*t*, *t*, *f*>"},
      {"(aa null)", "<0, <>, <<>>>", "<*f*, *t*, *f*>"},
      {"eq", "<<a, 2/4>, <\"a\", 0.5>>", "*t*"},
      {"eq", "<1, *t*>", "*f*"},
      {"eq", "<1, 1, 1>", "⊥"},
      {"distl", "<0, <1, 2>>", "<<0, 1>, <0, 2>>"},
      {"distr", "<<1, 2>, 0>", "<<1, 0>, <2, 0>>"},
      {"distl", "<0, <>>", "<>"},
      {"(aa id):distr", "<0, <1>>", "⊥"},
      {"trans", "<<1, 2, 3>, <4, 5, 6>>", "<<1, 4>, <2, 5>, <3, 6>>"},
      {"trans", "<<>, <>>", "<>"},
      {"(aa -):trans", "<<5, 7>, <1, 2>>", "<4, 5>"},
      {"(aa -):trans", "<<5>, <1, 2>>", "⊥"},
      {"[+, -, *, /]", "<7, -2>", "<5, 9, -14, -7/2>"},
      {"/", "<1, 0>", "⊥"},
      {"+", "<1, a>", "⊥"},
      {"*", "<4294967296, 4294967296>", "18446744073709551616"},
      {"-", "<-9223372036854775808, 1>", "-9223372036854775809"},
      {"[less, greater]", "<1/3, 1e30>", "<*t*, *f*>"},
      {"[and, or, not:1]", "<*t*, *f*>", "<*f*, *t*, *f*>"},
      {"and", "<*f*, 1>", "⊥"},
      {"[apndl, apndr]", "<<1>, <2>>", "<<<1>, 2>, <1, <2>>>"},
      {"apndl", "<1, 2>", "⊥"},
      {"[rotl, rotr, length]", "<1, 2, 3>", "<<2, 3, 1>, <3, 1, 2>, 3>"},
      {"[rotl, []]", "<>", "<<>, <>>"},
      {"length", "a", "⊥"},
      {"'1'", "<2, ⊥>", "⊥"},
      {"1:[id, tl]", "1", "⊥"},
      {"(id -> '1'; '2')", "0", "⊥"},
      {"(null -> '0'; atom -> '1'; '2')", "a", "1"},
      {"(in -)", "<1, 2, 3, 4>", "-2"},
      {"(in tl)", "<7>", "7"},
      {"(in +)", "<>", "⊥"},
      {"(aa tl)", "<>", "<>"},
      {"(aa id)", "1", "⊥"},
      {"(while less:[id, '100']; *:[id, '3'])", "1", "243"},
      {"−∘[×, ‘1’]", "⟨−2, 3⟩", "-7"}};
  for (const auto& [function, object, value] : cases) {
    CAPTURE(function, object);
    CHECK(applied(function, object) == value);
  }
}

TEST_CASE("sequences that share their items stay apart", "[fp]") {
  std::mt19937 random(1);
  std::vector<std::pair<fp::Object, std::deque<std::int64_t>>> all = {{fp::Object::sequence({}), {}}};
  for (int i = 0; i < 2000; ++i) {
    auto [object, model] = all[all.size() - 1 - random() % std::min<std::size_t>(all.size(), 3)];
    const std::size_t choice = random() % (model.empty() ? 4 : 6);
    const bool at_front = choice % 2 == 0;
    if (choice < 4) {
      object =
          at_front ? object.with_first(fp::Object::integer(i)) : object.with_last(fp::Object::integer(i));
      model.insert(at_front ? model.begin() : model.end(), i);
    } else {
      object = object.slice(at_front ? 1 : 0, model.size() - 1);
      model.erase(at_front ? model.begin() : model.end() - 1);
    }
    all.emplace_back(object, model);
  }
  CHECK(std::ranges::all_of(all, [](const auto& each) {
    return std::ranges::equal(each.first.items(), each.second, {}, &fp::Object::small);
  }));
}

TEST_CASE("printed FP reads back", "[fp]") {
  for (int seed = 0; seed < 200; ++seed) {
    RandomFp random(seed);
    const fp::Object x = random.object();
    const fp::Expr f = random.function(x);
    fp::Program program = fp::parse_program({"printed", to_source(random.program())});
    REQUIRE(fp::parse_object({"printed", to_source(x)}) == x);
    REQUIRE(fp::parse_function(program, {"printed", to_source(f)}) == f);
  }
}

TEST_CASE("fp prints the value, or says where ⊥ arose", "[fp]") {
  const TempFolder folder;
  CHECK(run_tiezip({"fp", source_path("tests/specs/coral.fp"), "fact", "25"}).out ==
        "15511210043330985984000000\n");
  CHECK(run_coral({"-:[id, '1']", "-3/4"}).out == "-7/4\n");
  CHECK(run_coral({"final", "-"}, "<1,\r\n 2>\r\n").out == "2\n");
  const std::string saved =
      folder.write("saved.fp", "\xEF\xBB\xBF-- é\r\ndef\tf\xC2\xA0=\r\n  (in +) endef\r\n");
  CHECK(run_tiezip({"fp", saved, "f", "@" + folder.write("x", "\xEF\xBB\xBF<1,\t2>\r\n")}).out == "3\n");

  CHECK(run_coral({"(aa sub1)", "<1, 2, 3>", "--tree", "3", "--policy", "leaves", "--json"}).out ==
        "{\"value\":\"<0, 1, 2>\",\"busiest_tasks\":2,\"steps\":6,\"messages\":4,\"loads\":[0,6,3]}\n");

  const Outcome bottom = run_coral({"ip", "<<1, 2>, <3, x>>", "--json"});
  CHECK(bottom.exit == 1);
  CHECK(nlohmann::json::parse(bottom.out)["value"] == "⊥");
  CHECK_CONTAINS(bottom.err,
                 "coral.fp:4:21: error: `*` gives ⊥: it needs a pair of numbers, but is given <2, x>");
}

TEST_CASE("a mistake in FP gets its place and a remedy", "[fp]") {
  const TempFolder folder;
  const std::vector<std::array<std::string, 3>> cases = {
      {"def f = trans:lenght endef", "1:15: error: `lenght` is not defined", "did you mean `length`?"},
      {"def f = id\ndef g = id endef", "2:1: error: expected `:` or `endef`", "def name = function endef"},
      {"def f = [id,\n tl endef", "2:5: error: expected `:`, `,` or `]`", "`[` on line 1"},
      {"def f = eq:[id, 0] endef", "1:17: error: `0` is no selector", "'0'"},
      {"def f = (null -> <>; id) endef", "1:18: error: expected a function", "apostrophes"},
      {"def f = (null -> id, tl) endef", "1:20: error: expected `;`", "(p -> f; g)"},
      {"def f x = x endef", "1:7: error: expected `=`", "no parameters"},
      {"def f = id endef\ndef f = tl endef", "2:5: error: `f` is already defined, on line 1", "another name"},
      {"def tl = id endef", "1:5: error: `tl` is part of the language", "another name"},
      {"# note", "1:1: error: expected `def`", "`--`"},
      {std::string("\0d", 2), "1:1: error: this is not UTF-8", "save the file"},
      {"def caf\xE9 = id endef", "1:8: error: this is not UTF-8", "def caf\uFFFD = id endef"},
      {"def f = " + repeated("[", 100000), "nests deeper than the limit", "split it"},
      {"def f = id" + repeated(":id", 100000), "more parts than the limit", "split it"}};
  for (const auto& [text, message, remedy] : cases) {
    const Outcome outcome = run_tiezip({"fp", folder.write("bad.fp", text), "id", "1"});
    CHECK(outcome.exit == 2);
    CHECK_CONTAINS(outcome.err, message);
    CHECK_CONTAINS(outcome.err, remedy);
  }
  for (const std::string object :
       {"", "<1, 2", "<1 2>", "<1,>", "1, 2", "<1>>", "2x", "1/0", "*x*", "\"a", "[1]"}) {
    const Outcome outcome = run_coral({"id", object});
    CHECK(outcome.exit == 2);
    CHECK_CONTAINS(outcome.err, "<object>:1:");
  }
  CHECK_CONTAINS(run_coral({"id", "1", "--tree", "4"}).err, "there is no tree of 4 processors");
}

TEST_CASE("`eq` compares shared parts once", "[fp]") {
  // Each has 2^200 atoms, and `odd` differs from `even` in one of them.
  const std::string even = repeated("[id, id]:", 200) + "id";
  const auto odd = [](const std::string& side) { return "2:" + repeated("[[1, 1], " + side + "]:", 200); };
  for (const std::string side : {"[1, 2]", "[2, 1]"}) {
    const std::string compare = "eq:[" + even + ":1, " + odd(side) + "id]";
    CHECK(run_coral({compare, "<7, 7>"}).out == "*t*\n");
    CHECK(run_coral({compare, "<7, 8>"}).out == "*f*\n");
  }
}

TEST_CASE("deep objects and recursions work, and endless ones get a message", "[fp][heavy]") {
  const std::string deep = repeated("<", 300000) + repeated(">", 300000);
  CHECK(run_coral({"[eq, 1]", "-"}, "<" + deep + "," + deep + ">").out == "<*t*, " + deep + ">\n");
  const TempFolder folder;
  const std::string file =
      folder.write("deep.fp", "def down = (eq:[id, '0'] -> id; +:['1', down:-:[id, '1']]) endef");
  CHECK(run_tiezip({"fp", file, "down", "100000"}).out == "100000\n");
  const Outcome endless = run_tiezip({"fp", file, "down", "-1"});
  CHECK(endless.exit == 2);
  CHECK_CONTAINS(endless.err, "deep.fp:1:");
  CHECK_CONTAINS(endless.err, "the recursion nests deeper than the limit");
  CHECK_CONTAINS(run_coral({"(while '*t*'; id)", "1", "--tree", "1"}).err,
                 "past the limit of 50000000 turns");
}

}  // namespace
}  // namespace tiezip::test
