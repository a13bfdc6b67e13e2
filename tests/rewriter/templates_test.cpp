#include <random>

#include <fmt/core.h>

#include "rewriter/base/files.hpp"
#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/templates/source_writer.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/random_family.hpp"

namespace tiezip::test {
namespace {

std::string edge_cases() { return read_file(source_path("tests/rewriter/specs/templates.pwl"), 1 << 20); }

struct Analysed {
  std::shared_ptr<const Spec> spec;
  TermStore store;
  Specialiser specialiser;
  Analysis analysis;

  Analysed(const std::string& text, const std::string& function, std::optional<Type> element = {})
      : spec(spec_from(text)),
        specialiser(*spec, store, Purpose::Running),
        analysis(analyse(store, specialiser.function(function, element))) {}
};

Value random_scalar(Type type, std::mt19937_64& random) {
  if (type.is_atom()) return number(type, static_cast<int>(random() % 19) - 9);
  std::vector<Value> parts;
  for (const Type part : type.parts()) parts.push_back(random_scalar(part, random));
  return Value::of_items(parts);
}

// Appends the factors' source to the spec, and holds their compositions to the function on random lists.
void check_written_factors(const std::string& text, const std::string& function,
                           std::optional<Type> element = {}) {
  Analysed analysed(text, function, element);
  INFO(function << " in\n" << text);
  REQUIRE(analysed.analysis.calls.size() == 1);
  const Factors& factors = analysed.analysis.calls[0].factors;
  SourceWriter writer(*analysed.spec, analysed.store, analysed.analysis.function);
  const std::string up = writer.define(factors.up);
  std::vector<std::string> forms = {function, up + " . " + writer.define(factors.down)};
  if (factors.homogeneous) forms.push_back(up + " . builtin_inv . " + writer.define(*factors.homogeneous));
  if (factors.permutation) forms[1].insert(up.size(), " . " + writer.define(*factors.permutation));
  INFO(writer.source());

  const auto extended = spec_from(text + "\n" + writer.source());
  TermStore store;
  Budget budget;
  Specialiser specialiser(*extended, store, Purpose::Running);
  const Type input = analysed.analysis.function.parameters[0].type().element();
  std::mt19937_64 random(5);
  for (int level = 0; level <= 4; ++level) {
    std::vector<Value> items(std::size_t{1} << level);
    for (Value& item : items) item = random_scalar(input, random);
    std::vector<std::string> results;
    for (const std::string& form : forms) {
      const Abstraction made = specialiser.function(form, input);
      results.push_back(to_source(
          Evaluator(store, budget).evaluate(made.body, {{made.parameters[0], Value::of_items(items)}}),
          made.body.type()));
      REQUIRE(results.back() == results.front());
    }
  }
}

}  // namespace

TEST_CASE("each function has its class, order and rounds") {
  using enum FunctionClass;
  const auto [function, function_class, order, rounds_at_5] =
      GENERATE(table<const char*, FunctionClass, int, int>({{"rev", Hdf, 1, 5},
                                                            {"rr", Hdf, 1, 5},
                                                            {"max", Hdf, 1, 5},
                                                            {"sum", Hdf, 1, 5},
                                                            {"sms", Hdf, 2, 10},
                                                            {"fft", Cdf, 1, 9},
                                                            {"ls", Cdf, 1, 8},
                                                            {"FFT'", Cdf, 1, 14},
                                                            {"rev'", Hdf, 1, 5},
                                                            {"inv", Cdf, 0, 4},
                                                            {"late", Hdf, 1, 5},
                                                            {"rooted", Hdf, 1, 0},
                                                            {"narrow (i8 50 + 50)", Hdf, 1, 5},
                                                            {"helped", Hdf, 1, 5},
                                                            {"scaled", Hdf, 1, 5},
                                                            {"crossed", Hdf, 1, 5},
                                                            {"once", Hdf, 1, 5},
                                                            {"leaning", Hdf, 1, 10},
                                                            {"counted", Hdf, 1, 0},
                                                            {"turning true", Hdf, -1, 5},
                                                            {"widened", Hdf, 1, 5},
                                                            {"shared", Hdf, 1, 5},
                                                            {"inverted", Hdf, 1, 4},
                                                            {"own_inv", Cdf, 1, 4},
                                                            {"ping", Cdf, -1, 13}}));
  INFO(function);
  Analysed analysed(edge_cases(), function);
  REQUIRE(analysed.analysis.function_class == function_class);
  const TemplateCall& call = analysed.analysis.calls[0];
  CHECK(call.order.value_or(-1) == order);
  CHECK(scheduled_rounds(analysed.store, call.factors, 5) == rounds_at_5);
  check_written_factors(edge_cases(), function);
}

TEST_CASE("factors simplify to id and inv") {
  Analysed sum(edge_cases(), "sum");
  CHECK(sum.analysis.calls[0].factors.down.root.form == FamilyCall::Form::Id);
  Analysed fft(edge_cases(), "fft");
  CHECK(fft.analysis.calls[0].factors.down.root.form == FamilyCall::Form::Inv);
  CHECK(fft.analysis.calls[0].factors.homogeneous->root.form == FamilyCall::Form::Id);
}

TEST_CASE("a function outside the templates has the subterm that keeps it out") {
  const auto [function, subterm] =
      GENERATE(table<const char*, const char*>({{"three", "three (p + q)"},
                                                {"beside", "p"},
                                                {"peeking", "first p"},
                                                {"growing 0", "growing 1 p"},
                                                {"nested", "nested input"},
                                                {"retyped", "q > 0"},
                                                {"blocked", "q"},
                                                {"rev . three", "three (p + q)"}}));
  INFO(function);
  const Analysed analysed(edge_cases(), function);
  CHECK(analysed.analysis.function_class == FunctionClass::General);
  REQUIRE(analysed.analysis.obstacle);
  CHECK(to_source(analysed.analysis.obstacle->subterm) == subterm);
}

TEST_CASE("scalar functions, compositions and mixed families are told apart") {
  const auto class_of = [](const char* function) {
    return Analysed(edge_cases(), function).analysis.function_class;
  };
  CHECK(class_of("mixing") == FunctionClass::Scalar);
  CHECK(class_of("square . sms") == FunctionClass::Composition);
  CHECK(class_of("rev . ls") == FunctionClass::Composition);
  CHECK(class_of("id . rev") == FunctionClass::Hdf);
  CHECK(class_of("mixed") == FunctionClass::Mixed);
}

TEST_CASE("written factors keep their meaning where the spec hides or takes names") {
  check_written_factors(
      "import \"paper.pwl\"\nsquare x = 0\nid x = 1\nge x y = 2\npi0 = 3\nHDF = 4\nsms_up = 5", "sms");
  check_written_factors("import \"paper.pwl\"\ninv p = p\ntwiddles p = p\nw = 2\nv = 3", "fft",
                        Type::modular(97));
}

TEST_CASE("the written factors of random families compose to the function") {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const RandomFamily family = seed % 3 == 0 ? random_mixed_family(seed) : random_family(seed);
    check_written_factors(family.source, family.function, parse_scalar_type(family.type));
  }
}

}  // namespace tiezip::test
