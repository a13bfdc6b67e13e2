#include "prover/levels/settle.hpp"

#include <utility>

#include "prover/levels/comparators.hpp"
#include "prover/smt/zero_one.hpp"

namespace tiezip {
namespace {

// A unit of it keeps at most about 100 bytes.
constexpr std::uint64_t kNormalisingWork = 6000000;
constexpr unsigned kFirstEffort = 500000;

bool has_any(const ScalarFormula& formula, bool (*test)(Term)) {
  return std::ranges::any_of(subterms(sides_of(formula)), test);
}

bool is_product(Term term) {
  return term.is(Op::Multiply) && !term[0].is(Kind::Constant) && !term[1].is(Kind::Constant);
}

void split_tuples(const Equation& equation, std::vector<Equation>& atoms) {
  if (equation.left == equation.right) return;
  if (!equation.left.is(Kind::Tuple) || !equation.right.is(Kind::Tuple)) return atoms.push_back(equation);
  for (std::size_t i = 0; i < equation.left.operands().size(); ++i)
    split_tuples({equation.left[i], equation.right[i]}, atoms);
}

// A formula's open conclusions, as written and in a normal form.
class Settler {
 public:
  Settler(TermStore& store, ScalarFormula formula, Budget& budget)
      : store_(store), budget_(budget), written_(std::move(formula)) {
    for (const Equation& equation : std::exchange(written_.conclusions, {}))
      split_tuples(equation, written_.conclusions);
    normal_ = written_;
  }

  Answer run() {
    if (written_.conclusions.empty()) return {Answer::Outcome::Valid};
    laws_ = recognise_laws(store_, written_.premises);
    normalise({});
    if (has_any(normal_, is_product)) normalise({.expands_products = true});
    if (written_.conclusions.empty()) return {Answer::Outcome::Valid};
    if (is_over_bits(written_)) return decide(written_, budget_, 0);
    if (has_any(normal_, is_comparator)) {
      Answer on_bits = decide_by_zero_one(store_, normal_, budget_);
      if (on_bits.is_valid() || (on_bits.outcome == Answer::Outcome::Invalid && is_broken_by(on_bits.model)))
        return on_bits;
      normalise({.expands_products = true, .flattens_orders = true});
    }
    for (std::size_t i = 0; i < written_.conclusions.size(); ++i) {
      if (Answer answer = decide_conclusion(i); !answer.is_valid()) return answer;
    }
    return {Answer::Outcome::Valid};
  }

 private:
  // Changes nothing if it takes too much work.
  void normalise(const ScalarNormaliser::Options& options) {
    Budget work = budget_.limited_to(kNormalisingWork);
    ScalarNormaliser normaliser(store_, laws_, options, work);
    std::vector<Equation> open;
    ScalarFormula normal{.premises = written_.premises};
    try {
      for (const Equation& equation : written_.conclusions) {
        if (is_closed(normaliser, equation, work)) continue;
        open.push_back(equation);
        normal.conclusions.push_back({normaliser(equation.left), normaliser(equation.right)});
      }
      for (const ScalarFormula& premise : written_.premises) {
        if (premise.is_plain() && !open.empty())
          normal.premises.push_back(map_sides(premise, std::ref(normaliser)));
      }
    } catch (const Stopped& stopped) {
      if (stopped.reason() != StopReason::Work) throw;
      return;
    }
    // Expanded forms can be far larger than the terms, so Z3 is not given them.
    if (options.expands_products) normal = without_closed(open);
    normal_ = std::move(normal);
    written_.conclusions = std::move(open);
  }

  ScalarFormula without_closed(std::span<const Equation> open) const {
    ScalarFormula kept{.premises = normal_.premises};
    for (std::size_t i = 0; i < written_.conclusions.size() && !open.empty(); ++i) {
      if (written_.conclusions[i] != open.front()) continue;
      kept.conclusions.push_back(normal_.conclusions[i]);
      open = open.subspan(1);
    }
    return kept;
  }

  bool is_closed(ScalarNormaliser& normaliser, const Equation& equation, Budget& work) {
    Term left = normaliser(equation.left);
    Term right = normaliser(equation.right);
    if (left.is(Op::Equal) && right == store_.boolean(true) && !left[0].type().is_in(kFloats)) {
      right = left[1];
      left = left[0];
    }
    return left == right || undo_comparators(store_, normaliser, left, work) ==
                                undo_comparators(store_, normaliser, right, work);
  }

  // Whether the values make the premises true and a conclusion false.
  bool is_broken_by(const Assignment& values) {
    Evaluator evaluator(store_, budget_);
    const auto comes_out = [&](bool expected) {
      return [&, expected](const Equation& equation) {
        if (!equation.left.type().is_atom()) return false;
        const Value left = evaluator.evaluate(equation.left, values);
        const Value right = evaluator.evaluate(equation.right, values);
        return !left.term() && !right.term() && same(left, right, equation.left.type()) == expected;
      };
    };
    const auto holds = [&](const ScalarFormula& premise) {
      return premise.is_plain() && std::ranges::all_of(premise.conclusions, comes_out(true));
    };
    return std::ranges::all_of(written_.premises, holds) &&
           std::ranges::any_of(written_.conclusions, comes_out(false));
  }

  // Either form may be the easy one.
  Answer decide_conclusion(std::size_t i) {
    const ScalarFormula normal{.premises = normal_.premises, .conclusions = {normal_.conclusions[i]}};
    const ScalarFormula written{.premises = written_.premises, .conclusions = {written_.conclusions[i]}};
    for (unsigned effort = kFirstEffort; effort < std::numeric_limits<unsigned>::max() / 8; effort *= 8) {
      for (const ScalarFormula* form : {&normal, &written}) {
        if (Answer answer = decide(*form, budget_, effort); answer.outcome != Answer::Outcome::Unknown)
          return answer;
      }
    }
    return {};
  }

  TermStore& store_;
  Budget& budget_;
  ScalarFormula written_;
  ScalarFormula normal_;
  AssumedLaws laws_;
};

}  // namespace

Answer settle(TermStore& store, ScalarFormula formula, Budget& budget) {
  return Settler(store, std::move(formula), budget).run();
}

}  // namespace tiezip
