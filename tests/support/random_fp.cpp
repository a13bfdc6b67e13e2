#include "tests/support/random_fp.hpp"

#include "rewriter/fp/evaluator.hpp"
#include "rewriter/fp/parser.hpp"

namespace tiezip::test {
namespace {

using fp::Expr;
using fp::Object;

constexpr const char* kDefinitions = R"(
def ip = (in +):(aa *):trans endef
def larger = (less -> 2; 1) endef
def size = (atom -> '1'; (in +):(aa size)) endef
def reverse = (null -> id; apndr:[reverse:tl, 1]) endef
def final = 1:(while not:null:tl; tl) endef
)";

constexpr std::array kTests = {
    "atom", "null", "'*t*'", "less:[size, '9']", "eq:[1, final]", "greater:[id, '0']"};
constexpr std::array kInserted = {"+",
                                  "+",
                                  "*",
                                  "-",
                                  "/",
                                  "larger",
                                  "1",
                                  "2",
                                  "and",
                                  "eq",
                                  "id",
                                  "apndl",
                                  "(aa +):trans",
                                  "+:[*, +]",
                                  "+:[1, +]",
                                  "[+:[1:1, 1:2], *:[2:1, 2:2]]"};

}  // namespace

RandomFp::RandomFp(std::uint64_t seed)
    : random_(seed), program_(fp::parse_program({"random.fp", kDefinitions})) {}

Object RandomFp::numbers(std::size_t size) {
  return Object::tabulate(size,
                          [&](std::size_t) { return Object::integer(static_cast<int>(below(19)) - 6); });
}

Object RandomFp::object(int depth) {
  const std::size_t size = 1 + below(below(3) == 0 ? 60 : 6);
  const std::size_t width = 1 + below(3);
  switch (below(depth > 0 ? 12 : 4)) {
    case 0: return below(2) == 0 ? Object::boolean(below(2) == 0) : Object::string("word", false);
    case 1: return below(2) == 0 ? Object::sequence({}) : Object::number(Rational(size, 7));
    case 2:
    case 3: return numbers(1)[0];
    case 4:
    case 5: return numbers(size);
    case 6:
    case 7: return Object::tabulate(size, [&](std::size_t) { return numbers(width); });
    case 8: return Object::tabulate(2, [&](std::size_t) { return numbers(size); });
    case 9: return numbers(size).with_last(object(0)).with_last(object(0));
    default: return Object::tabulate(width + 1, [&](std::size_t) { return object(depth - 1); });
  }
}

Expr RandomFp::parsed(const std::string& text) { return fp::parse_function(program_, {"random", text}); }

Expr RandomFp::function(const Object& x, int depth) {
  Expr f = any_function(x, depth);
  for (int tries = 0; tries < 6 && below(25) > 0 && evaluate(program_, f, x).is_bottom(); ++tries)
    f = any_function(x, depth);
  return f;
}

Expr RandomFp::simple_function() {
  switch (below(7)) {
    case 0: return {.form = fp::Form::Selector, .index = 1 + below(2)};
    case 1:
      return below(2) == 0 ? Expr{.form = fp::Form::Constant, .constant = object(1)} : parsed("+:[id, '1']");
    case 2: return parsed(program_.definitions[below(program_.definitions.size())].name);
    default: return {.primitive = fp::kPrimitives[below(fp::kPrimitives.size())].primitive};
  }
}

Expr RandomFp::any_function(const Object& x, int depth) {
  if (depth == 0 || x.is_bottom()) return simple_function();
  const auto part = [&](const Object& argument) { return function(argument, depth - 1); };
  switch (below(12)) {
    case 0: return simple_function();
    case 1:
    case 2: {
      Expr construction{.form = fp::Form::Construct};
      for (std::size_t n = below(3) > 0 ? 2 : below(6); n > 0; --n) construction.parts.push_back(part(x));
      return construction;
    }
    case 3: {
      const Expr test = below(4) == 0 ? part(x) : parsed(kTests[below(kTests.size())]);
      return {.form = fp::Form::Condition, .parts = {test, part(x), part(x)}};
    }
    case 4: return {.form = fp::Form::Insert, .parts = {parsed(kInserted[below(kInserted.size())])}};
    case 5:
    case 6: return {.form = fp::Form::ApplyToAll, .parts = {part(x.size() > 0 ? x[0] : x)}};
    case 7:
      return parsed(
          std::array{"distl:[1, id]", "distr:[id, 1]", "(while greater:[length, '2']; tl)"}[below(3)]);
    default: {
      const Expr inner = part(x);
      return fp::compose({part(evaluate(program_, inner, x)), inner});
    }
  }
}

}  // namespace tiezip::test
