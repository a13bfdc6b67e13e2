#include <random>

#include "rewriter/base/error.hpp"
#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/rules/normaliser.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/terms/print.hpp"
#include "rewriter/terms/traversal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "workspace/derive.hpp"

using namespace tiezip;

namespace {

struct Bench {
  std::shared_ptr<const Spec> spec = test::spec_from(R"(
import "paper.pwl"
pairs [x]     = ([x], x)
pairs (p | q) = (fst (pairs q) >< p, snd (pairs p) + last q)
quarters ((p | q) >< (u | v)) = (v | p) | (q | u)
)");
  TermStore store;
  Specialiser specialiser{*spec, store, Purpose::Proving};
  RuleBook book{store};
  Budget budget;

  Term operator()(const std::string& text) { return specialiser.open_expression(text); }
  Value value(Term term, const Assignment& variables = {}) {
    return Evaluator(store, budget).evaluate(term, variables);
  }

  // The same for the same name and length.
  Assignment values_for(Term term, int level) {
    Assignment values;
    for (const Term variable : variables_of(term)) {
      std::minstd_rand random(std::hash<std::string>()(variable.name()));
      const auto draw = [&] {
        return variable.type().base() == Base::Bool ? Value::of(true)
                                                    : number(variable.type().element(), random() % 100);
      };
      std::vector<Value> items(
          1U << (variable.level().offset + (variable.level().is_constant() ? 0 : level)));
      std::ranges::generate(items, draw);
      values[variable] = variable.type().is_list() ? Value::of_items(items) : draw();
    }
    return values;
  }
};

std::vector<std::string> derived(const std::string& expression, std::size_t most_steps = 1000) {
  std::vector<std::string> lines;
  Budget budget;
  derive_expression(*Bench().spec, expression, most_steps, budget,
                    [&](const std::string& line) { lines.push_back(line); });
  return lines;
}

}  // namespace

TEST_CASE("a closed term rewrites to the evaluator's value, with or without steps") {
  const std::string function = GENERATE("rev", "rr", "ls", "inv . rr . rev", "max", "sms", "fft", "FFT'",
                                        "pairs", "quarters . inv", "iota");
  Bench bench;
  const Term term = bench("(" + function + ") [4, 1, 3, 7, 0, 9, 3, 2]");
  const Term expected = bench.store.constant(bench.value(term), term.type());
  Normaliser quick(bench.book, bench.budget);
  CHECK(quick.as_ties(quick.normal(term)) == expected);

  Normaliser careful(bench.book, bench.budget);
  std::vector<Step> steps;
  careful.as_ties(careful.normal(term, &steps), &steps);
  CHECK(take_steps(bench.store, term, steps) == expected);
  CHECK(take_steps(bench.store, expected, reversed(steps)) == term);
}

TEST_CASE("every step on offer keeps the value") {
  const std::string text = GENERATE("rev (p | q) >< (rr q | 2 * p)", "(p >< q) + iota (p | q) * len (q >< p)",
                                    "inv (p >< q) | (inv p >< inv q)", "first (p | q) + last ([x] >< [y])",
                                    "roots (p | q) * fft (p >< q)", "square (p + 1) | square (q + x)");
  Bench bench;
  const Term term = bench(text);
  std::size_t count = 0;
  for (std::vector<Position> pending{{}}; !pending.empty();) {
    const Position position = pending.back();
    pending.pop_back();
    for (std::size_t i = 0; i < subterm_at(term, position).operands().size(); ++i)
      pending.emplace_back(position).push_back(i);
    for (const Step& step : bench.book.steps_at(term, position)) {
      const Term next = take_step(bench.store, term, step);
      INFO(justification_of(step) << ": " << to_source(next));
      for (const int level : {0, 2})
        CHECK(bench.value(next, bench.values_for(next, level)) ==
              bench.value(term, bench.values_for(term, level)));
      ++count;
    }
  }
  CHECK(count >= 3);
}

TEST_CASE("a clause can be folded, and L3 used both ways") {
  Bench bench;
  const auto offers = [&](const std::string& from, const std::string& to) {
    const Term both = bench("(" + from + ", " + to + ")");
    return std::ranges::count(bench.book.steps_at(both, {0}), both[1], &Step::to) > 0;
  };
  CHECK(offers("rev q | rev p", "rev (p | q)"));
  CHECK(offers("(p | q) >< (u | v)", "(p >< u) | (q >< v)"));
  CHECK(offers("(p >< u) | (q >< v)", "(p | q) >< (u | v)"));
  CHECK_FALSE(offers("rev q >< rev p", "rev (p >< q)"));
  CHECK_FALSE(offers("rev p | rev q", "rev (p | q)"));
}

TEST_CASE("rules that loop or grow end in a message") {
  Bench bench;
  const Term term = bench("rev p");
  const Term bigger = bench("rev (rev p)");
  Normaliser looping(bench.book, bench.budget,
                     [&](Term from) { return std::vector<Step>{{.from = from, .to = bigger}}; });
  CHECK_THROWS_AS(looping.normal(term), Error);

  const auto grow = [&](Term from) {
    if (!from.is(Kind::Call)) return std::vector<Step>();
    return std::vector<Step>{
        {.from = from, .to = bench.store.call(from.function(), {bench.store.primitive(Kind::Inv, from[0])})}};
  };
  CHECK_THROWS_AS(Normaliser(bench.book, bench.budget, grow).normal(term), Error);
  Budget small = bench.budget.limited_to(100);
  CHECK_THROWS_AS(Normaliser(bench.book, small, grow).normal(term), Stopped);
}

TEST_CASE("a long list of distinct elements is permuted in work near its length") {
  constexpr int kLevel = 12;
  Bench bench;
  const Term pattern = bench("inv (inv p)");
  const Term variable = variables_of(pattern).front();
  std::vector<Value> items;
  for (int i = 0; i < 1 << kLevel; ++i) items.push_back(number(variable.type().element(), i));
  const Term list = bench.store.constant(Value::of_items(items), variable.type());
  CHECK(Normaliser(bench.book, bench.budget).normal(substitute(bench.store, pattern, {{variable, list}})) ==
        list);
  CHECK(bench.budget.spent() < 10 << kLevel);
}

TEST_CASE("derive gives one justified step a line") {
  CHECK(derived("rev ([1] >< [2])") == std::vector<std::string>{"  rev ([1] >< [2])", "= rev [1, 2]  -- L0",
                                                                "= rev [2] | rev [1]  -- definition of rev",
                                                                "= [2] | rev [1]  -- definition of rev",
                                                                "= [2, 1]  -- definition of rev"});
  CHECK(derived("sms [4, 1, 3, 7]").back().starts_with("= [57, 57, 57, 57]  --"));
  CHECK(derived("inv (rev (p | q))").back() == "= inv (rev q) >< inv (rev p)  -- inv");
  CHECK(derived("if true then 0 else [1, 2]").back().starts_with("= [0, 0]  --"));
  CHECK(derived("len (if true then 0 else p | q) + 1").back().starts_with("= 2 * len p + 1  --"));
  CHECK_THROWS_AS(derived("sms [4, 1, 3, 7]", 5), Error);
}
