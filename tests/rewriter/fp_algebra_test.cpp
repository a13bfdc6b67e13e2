#include <map>

#include "rewriter/base/deep_stack.hpp"
#include "rewriter/fp/evaluator.hpp"
#include "rewriter/fp/parser.hpp"
#include "rewriter/fp/print.hpp"
#include "rewriter/fp_algebra/algebra.hpp"
#include "rewriter/fp_algebra/fuse.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/random_fp.hpp"

namespace tiezip::fp {
namespace {

// Total and partial functions, tests, makers of sequences, and one that ends only on atoms.
constexpr std::array kFunctions = {"id",
                                   "'3'",
                                   "atom",
                                   "null",
                                   "[id, id]",
                                   "['1', id, '2']",
                                   "1",
                                   "2",
                                   "tl",
                                   "+",
                                   "-",
                                   "not",
                                   "length",
                                   "+:[id, '1']",
                                   "less",
                                   "'<>'",
                                   "'*t*'",
                                   "(aa atom)",
                                   "(while not:atom; id)",
                                   "(atom -> id; 1)",
                                   "rotl",
                                   "size",
                                   "eq:[id, '2']"};
constexpr std::array kObjects = {"2",           "*t*",         "*f*",       "<>",     "<4>",
                                 "<2, 5>",      "<*t*, *f*>",  "<1, 2, 3>", "<a, 2>", "<<1, 2>, <3, 5>>",
                                 "<1, <2, 3>>", "<<2, 3>, 1>", "<<>, <>>",  "<3, <>>"};
// What may stand after a law's left side, and so tell what its argument is like.
constexpr std::array kContexts = {"[id, id]", "atom", "(aa id)", "tl", "apndl", "length"};

constexpr std::uint64_t kEndless = 3000;

// A run that does not end counts as ⊥.
Object meaning(const Program& program, const Expr& f, const Object& x, std::uint64_t work = kEndless) {
  try {
    return evaluate(program, f, x, Budget().limited_to(work));
  } catch (const Stopped&) {
    return {};
  }
}

// The value, or the place and the cause of ⊥.
std::string report(const Program& program, const Object& x) {
  try {
    return to_source(Evaluator(program, Budget().limited_to(100000)).apply(program.main, x));
  } catch (const Undefined& bottom) {
    const Location& place = *bottom.location();
    return place.line_text + " at " + std::to_string(place.column) + ": " + bottom.what();
  } catch (const Stopped&) {
    return "endless";
  }
}

class Bench {
 public:
  test::RandomFp random{7};
  Program program = random.program();
  Algebra algebra{program};
  Budget budget;
  std::mt19937 dice{11};

  Expr parsed(const std::string& text) { return parse_sides(program, {"test", text})[0]; }
  template <class Pool>
  std::string any_of(const Pool& pool) {
    return pool[dice() % pool.size()];
  }

  // On a long sequence, (in [id, id]) gives more than can be compared.
  Object small_object() {
    Object object = random.object(1);
    while (to_source(object).size() > 30) object = random.object(1);
    return object;
  }

  // `pattern` with functions for its variables.
  Expr filled(const Expr& pattern, std::map<std::string, Expr>& chosen) {
    if (pattern.form == Form::Call) {
      if (!chosen.contains(pattern.name)) {
        chosen[pattern.name] = pattern.name == "k" ? parsed("'7'")
                               : dice() % 8 == 0   ? random.function(random.object(1), 1)
                                                   : parsed(any_of(kFunctions));
      }
      return chosen[pattern.name];
    }
    Expr function = pattern;
    for (Expr& part : function.parts) part = filled(part, chosen);
    return function.form == Form::Compose ? compose(function.parts) : function;
  }

  std::vector<Rewrite> by(const Law& law, const Expr& function) {
    std::vector<Rewrite> found = algebra.rewrites_at(algebra.terms().term_of(function), {}, budget);
    std::erase_if(found, [&](const Rewrite& rewrite) { return rewrite.law != &law; });
    return found;
  }
  Expr result_of(const Rewrite& rewrite) { return algebra.terms().expr_of(rewrite.step.to, budget); }
};

// Each function that differs from `pattern` in one head that is no variable.
std::vector<Expr> near_misses(const Expr& pattern) {
  std::vector<Expr> misses;
  if (pattern.form != Form::Call && pattern.form != Form::Compose)
    misses.push_back({.form = Form::Call, .index = kUndefinedName, .name = "other"});
  for (std::size_t i = 0; i < pattern.parts.size(); ++i) {
    for (const Expr& part : near_misses(pattern.parts[i])) misses.emplace_back(pattern).parts[i] = part;
  }
  return misses;
}

std::string normal_form(const std::string& text, Role role = Role::Expand) {
  Bench bench;
  FunctionTerms& terms = bench.algebra.terms();
  return terms
      .printed(bench.algebra.normal(terms.term_of(bench.parsed(text)), role, 1000, bench.budget), 1000)
      .text;
}

std::string fused_form(const std::string& text) {
  Program program = test::RandomFp(1).program();
  program.main = parse_function(program, {"test", text});
  return to_source(fused(program).main);
}

}  // namespace

TEST_CASE("each law of FP fires, keeps the meaning, and needs its condition", "[fp_algebra]") {
  Bench bench;
  std::vector<Object> objects;
  objects.reserve(kObjects.size());
  for (const char* text : kObjects) objects.push_back(parse_object({"test", text}));
  for (const Law& law : laws()) {
    INFO(law.statement());
    int values = 0;  // other than ⊥, where it applied
    int fired = 0;
    int refused_rightly = 0;
    const auto is_enough = [&] {
      return fired >= 25 && values >= 10 && (law.condition.empty() || refused_rightly > 0);
    };
    for (int round = 0; round < 600 && (round < 40 || !is_enough()); ++round) {
      const std::size_t n = 1 + bench.dice() % 3;
      const std::string equation = spelt_out(law.equation, n, 1 + bench.dice() % n);
      std::map<std::string, Expr> chosen;
      // A quarter of the time it is tried backwards.
      Expr function = bench.filled(parse_sides(bench.program, {"law", equation})[round % 4 == 3], chosen);
      if (bench.dice() % 2 == 0) function = compose({function, bench.parsed(bench.any_of(kContexts))});
      objects.push_back(bench.small_object());
      for (const Rewrite& rewrite : bench.by(law, function)) {
        const Expr result = bench.result_of(rewrite);
        const bool applies = rewrite.fit.unmet.empty();
        fired += applies && rewrite.step.direction == Direction::Forward;
        for (const Object& x : objects) {
          const Object before = meaning(bench.program, function, x);
          values += applies && !before.is_bottom();
          if (before == meaning(bench.program, result, x)) continue;
          refused_rightly += !applies;
          if (applies && meaning(bench.program, function, x, 100 * kEndless) !=
                             meaning(bench.program, result, x, 100 * kEndless))
            FAIL(to_source(function) << " = " << to_source(result) << " fails on " << to_source(x));
        }
      }
      objects.pop_back();
    }
    CHECK(fired >= 5);
    CHECK((values > 0) == !law.name.starts_with("bottom"));
    CHECK((refused_rightly > 0) == !law.condition.empty());
  }
}

TEST_CASE("no law of FP fits a near miss", "[fp_algebra]") {
  Bench bench;
  const auto fits = [&](const Law& law, const Expr& function) {
    return std::ranges::any_of(bench.by(law, function), [](const Rewrite& rewrite) {
      return rewrite.step.direction == Direction::Forward;
    });
  };
  for (const Law& law : laws()) {
    std::string equation = spelt_out(law.equation, 2, 1);
    if (const std::size_t k = equation.find("k:"); k != std::string::npos) equation.replace(k, 1, "'7'");
    const Expr left = bench.parsed(equation);
    INFO(equation);
    CHECK(fits(law, left));
    for (const Expr& miss : near_misses(left)) {
      INFO(to_source(miss));
      CHECK(!fits(law, miss));
    }
  }
  CHECK(normal_form("(p -> (q -> f; g); h)") == "(p -> (q -> f; g); h)");
  CHECK(normal_form("3:[id, id]") == "3:[id, id]");
  CHECK(normal_form("(while p; f):(while q; f)") == "(while p; f):(while q; f)");
}

TEST_CASE("a law drops a function only where it is shown to end without bottom", "[fp_algebra]") {
  CHECK(normal_form("1:[f, g]") == "1:[f, g]");
  CHECK(normal_form("1:[f, atom]:g") == "f:g");
  CHECK(normal_form("1:[f, 2]") == "1:[f, 2]");
  CHECK(normal_form("1:[f, 2]:[g, h]") == "f:[g, h]");
  CHECK(normal_form("'1':size") == "'1':size");
  CHECK(normal_form("'1':(while '*t*'; id)") == "'1':(while '*t*'; id)");
  CHECK(normal_form("'1':+:[length, '2']:[id]", Role::Simplify) == "'1'");
  CHECK(normal_form("'1':/:[length, length]:[id]", Role::Simplify) != "'1'");
}

TEST_CASE("normal forms and fused forms keep the meaning of random programs", "[fp_algebra]") {
  on_deep_stack([] {
    int changed = 0;
    int bottoms = 0;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
      test::RandomFp random(seed);
      const Object x = random.object(2);
      Program program = random.program();
      const Expr inner = random.function(x, 2);
      const Object middle = evaluate(program, inner, x);
      const std::string text = to_source(random.function(middle.is_bottom() ? x : middle, 2));
      const bool is_mapped = seed % 2 == 0;
      program.main =
          parse_function(program, {"main", is_mapped ? "(aa " + text + "):(aa " + to_source(inner) + ")"
                                                     : text + ":" + to_source(inner)});
      INFO(to_source(program.main));
      const Program faster = fused(program);
      changed += faster.main != program.main;
      Algebra algebra(program);
      Budget budget;
      const Term normal = algebra.normal(algebra.terms().term_of(program.main), Role::Expand, 100000, budget);
      const Expr simpler = algebra.terms().expr_of(normal, budget);
      for (const Object& object : {x, Object::pair(x, random.object(1)), Object::pair(random.object(1), x)}) {
        const Object value = evaluate(program, program.main, object);
        bottoms += value.is_bottom();
        REQUIRE(report(faster, object) == report(program, object));
        REQUIRE(to_source(evaluate(program, simpler, object)) == to_source(value));
      }
    }
    CHECK(changed > 100);
    CHECK(bottoms > 100);
    CHECK(bottoms < 800);
  });
}

TEST_CASE("two aa are fused only if one of them cannot fail", "[fp_algebra]") {
  CHECK(fused_form("(aa +:[id, '1']):id:(aa *)") == "(aa +:[id, '1']:*)");
  CHECK(fused_form("(aa +):(aa [id, id])") == "(aa +:[id, id])");
  CHECK(fused_form("(aa +):(aa tl)") == "(aa +):(aa tl)");
  CHECK(fused_form("(aa (aa atom)):(aa (aa ip))") == "(aa (aa atom:(in +):(aa *):trans))");
}

}  // namespace tiezip::fp
