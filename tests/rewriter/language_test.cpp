#include <regex>

#include <fmt/core.h>

#include "rewriter/base/error.hpp"
#include "rewriter/base/files.hpp"
#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/modules/loader.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/terms/print.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "workspace/evaluate.hpp"

namespace tiezip::test {
namespace {

std::string read_spec(const std::string& name) {
  return read_file(source_path("tests/rewriter/specs/" + name), 1 << 20);
}

void check_examples(const Spec& spec) {
  TermStore store;
  Budget budget;
  Specialiser specialiser(spec, store, Purpose::Running);
  Evaluator evaluator(store, budget);
  for (const ast::Claim& claim : spec.file.claims) {
    if (claim.form != ast::Claim::Form::Example) continue;
    const Proposition goal = specialiser.statement(claim).goals[0];
    const Value left = evaluator.evaluate(goal.left);
    INFO(claim.span.text() << " gives " << to_source(left, goal.left.type()));
    CHECK(close(left, goal.right ? evaluator.evaluate(goal.right) : Value::of(true), goal.left.type()));
  }
}

template <class Work>
std::string fault_of(Work work) {
  try {
    work();
  } catch (const Error& error) {
    const Location place = error.location() ? *error.location() : Location{};
    return fmt::format("{}:{} {} / {}", place.line, place.column, error.what(), error.remedy());
  }
  return "no fault";
}

std::string evaluate(const std::string& expression, const std::string& type = "") {
  Budget budget;
  return evaluate_expression(*spec_from("import \"paper.pwl\""), expression,
                             type.empty() ? std::nullopt : std::optional(parse_scalar_type(type)), budget);
}

// The theorem's variables with their types.
std::string variables_of(const std::string& theorem) {
  const auto spec =
      spec_from("import \"paper.pwl\"\nevens (p >< q) = p\nglue (p, q) = p | q\ntheorem t " + theorem);
  TermStore store;
  std::string text;
  for (const Term variable :
       Specialiser(*spec, store, Purpose::Proving).statement(spec->file.claims[0]).variables) {
    text += fmt::format("{}{} : {}", text.empty() ? "" : ", ", variable.name(), variable.type().to_string());
  }
  return text;
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

}  // namespace

TEST_CASE("the examples of the language hold") {
  const std::string name = GENERATE("operators.pwl", "lifting.pwl", "clauses.pwl", "symbols.pwl");
  check_examples(*spec_from(read_spec(name)));
}

TEST_CASE("a spec reads the same however it is saved") {
  const std::string clean = read_spec("clauses.pwl");
  const auto replaced = [&](const char* from, const char* to) {
    return std::regex_replace(clean, std::regex(from), to);
  };
  for (const std::string& text :
       {"\xEF\xBB\xBF" + clean, replaced("\n", "\r\n"), replaced("\n", "\r"), replaced(" ", "\xC2\xA0"),
        replaced("\n  +", "\n\t"), clean.substr(0, clean.size() - 1)}) {
    const auto spec = spec_from(text);
    CHECK(spec->file.claims.size() == spec_from(clean)->file.claims.size());
    check_examples(*spec);
  }
  check_examples(*spec_from("caf\xC3\xA9 = 1\nexample cafe\xCC\x81 = 1"));
  CHECK_CONTAINS(fault_of([] { spec_from("caf\xE9 = 1"); }), "as UTF-8");
}

TEST_CASE("a clause that can match nothing does not keep a spec from opening") {
  check_examples(*spec_from("f [x] = x\nf (p | q) = 1\nf [p >< q] = 2\nexample f [5, 6] = 1"));
}

TEST_CASE("each fault is reported at its place, with its cause") {
  const std::string text = read_spec("faults.txt");
  const std::regex heading("\n== (\\S+) (.*)\n");
  for (std::sregex_iterator match(text.begin(), text.end(), heading), end; match != end; ++match) {
    const std::string rest = match->suffix();
    const std::string source = rest.substr(0, rest.find("\n== "));
    const std::string fault = fault_of([&] { spec_from(source); });
    INFO(source << "\n" << fault);
    CHECK(fault.substr(0, fault.find(' ')) == match->str(1));
    CHECK(contains(fault, match->str(2)));
  }
}

TEST_CASE("the element type is the first that suits, or the one given") {
  CHECK(evaluate("[1, 2] * 2") == "[2, 4]");
  CHECK(evaluate("[1, 2] / 4") == "[1/4, 1/2]");
  CHECK(evaluate("[1, 2] * 0.5") == "[0.5, 1.0]");
  CHECK(evaluate("sqrt 4") == "2.0");
  CHECK(evaluate("fft [1, 2]") == "[3 + 0i, -1 + 0i]");
  CHECK(evaluate("fft [1, 2]", "complex") == "[3 + 0i, -1 + 0i]");
  CHECK(evaluate("fft [1, 2]", "mod17") == "[3, 16]");
  CHECK(evaluate("sum [200, 100]", "u8") == "[44, 44]");
  CHECK(evaluate("2 ^ 200", "i8") == "0");
  CHECK(evaluate("200 + 100 > 50", "u8") == "false");
  CHECK(evaluate("0.1 + 0.2", "rat") == "3/10");
  CHECK(evaluate("0.1 + 0.2", "f32") == "0.3");
  CHECK_CONTAINS(fault_of([] { evaluate("fft [1, 2]", "i64"); }), "i64 does not suit");
  CHECK_CONTAINS(fault_of([] { evaluate("sum [1.5, 2]", "i64"); }), "i64 does not suit");
  CHECK_CONTAINS(fault_of([] { evaluate("rev [300, 2]", "u8"); }), "300 is outside the type u8");
  CHECK_CONTAINS(fault_of([] { evaluate("fft [1, 2, 3, 4]", "mod7"); }),
                 "the longest length it can transform is 2");
}

TEST_CASE("a theorem's name is a list if it is used as one") {
  CHECK(variables_of("p q : rev (p >< q) = rev q >< rev p") == "p : [a]^n, q : [a]^n");
  CHECK(variables_of("c p : rev (c * p) = c * rev p") == "c : int, p : [int]^n");
  CHECK(variables_of("p q : rev (p + q) = rev (q + p)") == "p : [int]^n, q : [int]^n");
  CHECK(variables_of("p q : rev p = q => true") == "p : [a]^n, q : [a]^n");
  CHECK(variables_of("p q : len (evens p) > len q / 2") == "p : [a]^(n+1), q : [b]^m");
  CHECK(variables_of("t : len (glue t) > 0") == "t_1 : [a]^n, t_2 : [a]^n");
  CHECK(variables_of("(x : [f32]^3) y : x = x + y") == "x : [f32]^3, y : f32");
  CHECK(variables_of(": fft . rev = fft") == "input : [complex]^n");
  CHECK(variables_of(": square . square = square") == "input : int");
  CHECK(variables_of("x : associative (ge)") == "x : a, x' : int, y : int, z : int");
}

TEST_CASE("a printed term reads back as the same term") {
  const auto spec =
      spec_from("import \"scans.pwl\"\nimport \"adders.pwl\"\nglue (p, q) = p | q\nhalves (p | q) = (p, q)");
  const std::string text =
      GENERATE("a - (b - c) - d", "(a ^ 2) ^ 3 + a ^ 2 ^ 3", "-(a + b) * -a - -3", "(-3) ^ 2 + a",
               "((p | q) >< (u | v)) | [a, b, c, d]", "(if a < b then a else b) + 1",
               "(a < b) == (c || d && e)", "scan (low (+)) p", "fold (ge) p", "scan op (op e p)",
               "glue (halves p)", "fst (ripple c p q)", "tuples (inv p, 0)", "pi0 c (inv p)",
               "u8 (len p) + iota (zip_left p)", "1 - 2i + a", "allreduce (pi0 . bit . not . bool) p");
  TermStore store;
  Specialiser specialiser(*spec, store, Purpose::Proving);
  const Term term = specialiser.open_expression(text);
  const std::string printed = to_source(term);
  INFO(text << " is printed as " << printed);
  CHECK(to_source(specialiser.open_expression(printed)) == printed);
  if (!contains(text, "op")) CHECK(specialiser.open_expression(printed) == term);
}

TEST_CASE("imports are found beside the file, and nearer names hide others") {
  const TempFolder folder;
  folder.write("lib/base.pwl", "step x = x + 1\nk = 1\nbump = step");
  folder.write("lib/left.pwl", "import \"base.pwl\"\nk = 2");
  folder.write("lib/right.pwl", "import \"../lib/base.pwl\"");
  const std::string main = folder.write("main.pwl",
                                        "import \"lib/left.pwl\"\nimport \"lib/right.pwl\"\nstep x = x + 10\n"
                                        "example (step 0, bump 0, k) = (10, 1, 2)");
  const auto load = [&] { return SpecLoader(source_path("library")).load(main); };
  const auto spec = load();
  check_examples(*spec);
  CHECK(spec->closure().size() == 4);

  folder.write("lib/base.pwl", "step x = x + 1\nk = 3\nbump = step");
  CHECK(load()->fingerprint != spec->fingerprint);
  folder.write("lib/right.pwl", "k = 4");
  CHECK_CONTAINS(fault_of(load), "`k` is ambiguous");
  folder.write("lib/base.pwl", "import \"../main.pwl\"");
  CHECK_CONTAINS(fault_of(load), "circle");
}

TEST_CASE("input past a limit is refused") {
  constexpr int kDeep = 100000;
  CHECK(evaluate(repeated("rev (", 1000) + "[1, 2]" + repeated(")", 1000)) == "[1, 2]");
  CHECK_CONTAINS(fault_of([] { evaluate(repeated("rev (", kDeep) + "[1]" + repeated(")", kDeep)); }),
                 "limit");
  CHECK_CONTAINS(fault_of([] { evaluate("1" + repeated(" + 1", kDeep)); }), "limit");
  CHECK_CONTAINS(fault_of([] { evaluate(repeated("- ", kDeep) + "1"); }), "limit");
  CHECK_CONTAINS(fault_of([] { evaluate("2 ^ 10 ^ 15"); }), "limit");
  CHECK_CONTAINS(fault_of([] { evaluate("shl 1 (10 ^ 15)"); }), "limit");
  CHECK_CONTAINS(fault_of([] { evaluate("1e999999999"); }), "limit");
  CHECK_CONTAINS(fault_of([] {
                   spec_from("d p = p | p\nd2 = d . d . d . d\nd3 = d2 . d2 . d2 . d2\nd4 = d3 . d3 . d3");
                 }),
                 "limit");
  CHECK_CONTAINS(fault_of([] {
                   spec_from("d x = (x, x)\nd2 = d . d . d . d\nd3 = d2 . d2 . d2 . d2\nd4 = d3 . d3 . d3");
                 }),
                 "limit");
  CHECK_CONTAINS(fault_of([] { spec_from("f x = a where a = x" + repeated("; a = a + x", kDeep)); }),
                 "limit");
}

}  // namespace tiezip::test
