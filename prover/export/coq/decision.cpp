#include "prover/export/coq/decision.hpp"

#include <fmt/core.h>

#include "prover/kernel/polynomial.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::coq {
namespace {

constexpr int kMostPreparations = 30;
constexpr std::size_t kMostCalls = 12;

// Whether it gives the outcome of == or != on a type that Coq's procedures do not know.
bool is_test(Equation equation) {
  return (equation.left.is(Op::Equal) || equation.left.is(Op::NotEqual)) &&
         equation.right.is(Kind::Constant) &&
         !equation.left[0].type().is_in({Base::Bool, Base::Int, kFloats});
}

bool says_equal(Equation test) { return test.left.is(Op::Equal) == test.right.value().as<bool>(); }

// Tries the decision procedures, and between tries does what none of them would: it applies a law of powers
// or squares, equates two calls whose operands are equal, or solves a fact for a variable.
class Decider {
 public:
  Decider(TermStore& store, Printer& printer, std::vector<Equation> facts, Equation goal, Budget& budget)
      : store_(store), printer_(printer), facts_(std::move(facts)), goal_(goal), budget_(budget) {}

  std::optional<std::string> decide(std::vector<Term> nonzero) {
    for (const Equation& fact : std::vector(facts_)) read_test(fact, nonzero);
    if (is_test(goal_) && says_equal(goal_) && goal_.left.is(Op::Equal)) {
      tactic_ += fmt::format("apply {}_equal_spec; ", printer_.type(goal_.left[0].type()));
      goal_ = {goal_.left[0], goal_.left[1]};
    }
    for (int round = 0; round < kMostPreparations; ++round) {
      if (const std::string last = procedure(nonzero); !last.empty()) return tactic_ + last;
      if (!open_power() && !bound_square() && !equate_calls() && !solve_fact()) break;
    }
    return std::nullopt;
  }

 private:
  void read_test(Equation fact, std::vector<Term>& nonzero) {
    if (!is_test(fact)) return;
    const Term a = fact.left[0];
    const Term b = fact.left[1];
    const std::string type = printer_.type(a.type());
    const std::string proof = fmt::format("{}_tested ({}) ({})", type, printer_.term(a), printer_.term(b));
    if (says_equal(fact)) {
      tactic_ += fmt::format("assert ({} = {}) by {}; ", printer_.argument(a), printer_.argument(b), proof);
      facts_.push_back({a, b});
    } else if (a.is(Kind::Variable) && a.type().is_in(kFields) && b == store_.integer(0, a.type())) {
      tactic_ += fmt::format("assert ({} <> {}_zero) by {}; ", printer_.term(a), type, proof);
      nonzero.push_back(a);
    }
  }

  std::string procedure(std::span<const Term> nonzero) {
    const Type type = goal_.left.type();
    if (goal_.left == goal_.right) return "reflexivity";
    if (is_polynomial_identity(store_, goal_, nonzero, budget_))
      return type == Base::Int ? "ring" : printer_.type(type) + "_algebra";
    if (follows_by_congruence(facts_, goal_, budget_)) return "congruence";
    if (is_tautology(store_, goal_, budget_)) return type == Base::Int ? "bitwise" : "btauto";
    if (follows(goal_)) return is_native(goal_.left) ? "linear" : "exfalso; linear";
    return "";
  }

  bool follows(Equation equation) { return follows_linearly(store_, facts_, equation, budget_); }

  bool is_natural(Term term) {
    return follows({store_.apply(Op::LessEqual, {store_.integer(0, Base::Int), term}), store_.boolean(true)});
  }

  std::vector<Term> scalars_of_goal() const {
    return subterms(std::array{goal_.left, goal_.right}, [](Term term) { return term.type().is_scalar(); });
  }

  Equation replaced(Equation equation, Term from, Term to) {
    return {substitute(store_, equation.left, {{from, to}}),
            substitute(store_, equation.right, {{from, to}})};
  }

  bool open_power() {
    const auto power = [&](Term base, Term exponent) { return store_.apply(Op::Power, {base, exponent}); };
    const auto product = [&](Term a, Term b) { return store_.apply(Op::Multiply, {a, b}); };
    for (const Term term : scalars_of_goal()) {
      if (!term.is(Op::Power) || term.type() != Base::Int || term[1].type() != Base::Int ||
          term[1].is(Kind::Constant))
        continue;
      const Term base = term[0];
      const Term exponent = term[1];
      const auto rewrite = [&](const char* law, std::array<Term, 3> operands, Term result) {
        tactic_ += fmt::format("rewrite ({} {} {} {}) by linear; ", law, printer_.argument(operands[0]),
                               printer_.argument(operands[1]), printer_.argument(operands[2]));
        goal_ = replaced(goal_, term, result);
        return true;
      };
      if (base.is(Op::Multiply))
        return rewrite("Z.pow_mul_l", {base[0], base[1], exponent},
                       product(power(base[0], exponent), power(base[1], exponent)));
      const bool is_multiple = exponent.is(Op::Multiply) && exponent[0].is(Kind::Constant);
      if ((!is_multiple && !exponent.is(Op::Add)) || !is_natural(exponent[0]) || !is_natural(exponent[1]))
        continue;
      const std::array operands{base, exponent[0], exponent[1]};
      return is_multiple ? rewrite("pow_of_multiple", operands, power(power(base, exponent[1]), exponent[0]))
                         : rewrite("Z.pow_add_r", operands,
                                   product(power(base, exponent[0]), power(base, exponent[1])));
    }
    return false;
  }

  bool bound_square() {
    for (const Term term : scalars_of_goal()) {
      if (!term.is(Op::Multiply) || term.type() != Base::Int || term[0] != term[1] ||
          !tried_.insert({term, term}).second)
        continue;
      tactic_ += fmt::format("assert ((0 <=? {}) = true) by (apply Z.leb_le, Z.square_nonneg); ",
                             printer_.argument(term));
      facts_.push_back(
          {store_.apply(Op::LessEqual, {store_.integer(0, Base::Int), term}), store_.boolean(true)});
      return true;
    }
    return false;
  }

  bool equate_calls() {
    std::vector<Term> sides{goal_.left, goal_.right};
    for (const Equation& fact : facts_) sides.insert(sides.end(), {fact.left, fact.right});
    std::vector<Term> calls = subterms(sides, [](Term term) { return term.type().is_scalar(); });
    std::erase_if(calls, [](Term term) {
      return !term.is(Kind::Call) || !std::ranges::all_of(term.operands(), is_native);
    });
    const auto are_equal = [&](Term a, Term b) { return a == b || follows({a, b}); };
    for (std::size_t i = 0; i < std::min(calls.size(), kMostCalls); ++i) {
      for (const Term earlier : std::span(calls).first(i)) {
        if (!same_head(calls[i], earlier) || !tried_.insert({calls[i], earlier}).second ||
            !std::ranges::equal(calls[i].operands(), earlier.operands(), are_equal)) {
          continue;
        }
        tactic_ += fmt::format("assert ({} = {}) by (f_equal; linear); ", printer_.argument(calls[i]),
                               printer_.argument(earlier));
        facts_.push_back({calls[i], earlier});
        return true;
      }
    }
    return false;
  }

  // What the fact says that an int variable is. No term unless it occurs once, with the factor 1 or -1.
  Term solved_for(Term variable, Equation fact) {
    const Term difference = store_.apply(Op::Subtract, {fact.left, fact.right});
    for (const Op op : {Op::Subtract, Op::Add}) {
      const Term value = polynomial_form(store_, store_.apply(op, {variable, difference}), budget_);
      if (std::ranges::count(variables_of(value), variable) == 0 && follows({variable, value})) return value;
    }
    return {};
  }

  // A fact may have to be multiplied by an unknown, which `lia` does not try.
  bool solve_fact() {
    const auto is_product = [](Term term) {
      return term.is(Op::Multiply) && !term[0].is(Kind::Constant) && !term[1].is(Kind::Constant);
    };
    const std::vector<Term> scalars = scalars_of_goal();
    if (std::ranges::none_of(scalars, is_product)) return false;
    for (const Equation& fact : facts_) {
      for (const Term variable : scalars) {
        const bool fits =
            fact.left.type() == Base::Int && variable.is(Kind::Variable) && variable.type() == Base::Int;
        const Term value = fits ? solved_for(variable, fact) : Term();
        if (!value) continue;
        tactic_ += fmt::format("assert ({} = {}) as -> by linear; ", printer_.term(variable),
                               printer_.argument(value));
        for (Equation& other : facts_) other = replaced(other, variable, value);
        goal_ = replaced(goal_, variable, value);
        return true;
      }
    }
    return false;
  }

  TermStore& store_;
  Printer& printer_;
  std::vector<Equation> facts_;
  Equation goal_;
  Budget& budget_;
  std::set<Equation> tried_;
  std::string tactic_;
};

}  // namespace

std::optional<std::string> decision(TermStore& store, Printer& printer, std::vector<Equation> facts,
                                    Equation goal, std::span<const Term> nonzero, Budget& budget) {
  return Decider(store, printer, std::move(facts), goal, budget).decide({nonzero.begin(), nonzero.end()});
}

}  // namespace tiezip::coq
