#include "prover/export/coq/decidable.hpp"

#include <climits>
#include <set>
#include <utility>

#include "prover/kernel/polynomial.hpp"
#include "prover/smt/validity.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::coq {
namespace {

// Past these, Coq takes too long.
constexpr std::size_t kMostBooleans = 14;
constexpr std::size_t kMostLinearCases = 8;
constexpr int kLargestExponent = 64;

bool is_int_between(Term term, int low, int high) {
  return term.is(Kind::Constant) && term.type() == Base::Int && term.value().as<Integer>() >= low &&
         term.value().as<Integer>() <= high;
}

bool is_any(Term term, std::initializer_list<Op> ops) {
  return term.is(Kind::Apply) && std::ranges::count(ops, term.op()) > 0;
}

bool is_ring_operation(Term term) {
  return is_arithmetic(term) && (!term.is(Op::Power) || is_int_between(term[1], 0, kLargestExponent));
}

// A variable of which nothing is known, for each term.
Term unknown(TermStore& store, Term term, Type type) {
  return store.variable("?" + std::to_string(term.id()), type);
}

class PolynomialView {
 public:
  PolynomialView(TermStore& store, std::span<const Term> nonzero) : store_(store), nonzero_(nonzero) {}

  Term view(Term whole) {
    return transform(store_, whole, [&](Term term) -> Term {
      if (term.is(Op::Divide)) return store_.apply(Op::Divide, {view(term[0]), divisor(term[1])});
      if (term.is(Kind::Constant) && term.type() == Base::Complex)
        return over_roots(term.value().as<Cyclotomic>());
      if (is_ring_operation(term) || term.is(Kind::Constant)) return {};
      if (std::ranges::count(nonzero_, term) == 0) return unknown(store_, term, term.type());
      // Polynomials know that these two are never 0.
      const Term list = unknown(store_, term, Type::list(term.type(), Level::of_variable(0)));
      return term.type() == Base::Rat ? store_.count(Kind::Len, list, Base::Rat)
                                      : store_.primitive(Kind::Twiddles, list);
    });
  }

 private:
  // Each root of unity but 1 is an unknown.
  Term over_roots(const Cyclotomic& number) {
    Term sum = store_.integer(0, Base::Complex);
    for (const auto& [angle, coefficient] : number.summands()) {
      const Term root = angle == 0 ? store_.integer(1, Base::Complex)
                                   : store_.variable("?root" + std::to_string(angle), Base::Complex);
      sum = store_.apply(
          Op::Add,
          {sum, store_.apply(Op::Multiply,
                             {store_.constant(Value::of(Cyclotomic(coefficient)), Base::Complex), root})});
    }
    return sum;
  }

  Term divisor(Term whole) {
    return transform(store_, whole, [&](Term term) -> Term {
      if (is_any(term, {Op::Multiply, Op::Divide, Op::Negate})) return {};
      const bool is_sum = term.is(Kind::Constant) && term.type() == Base::Complex &&
                          term.value().as<Cyclotomic>().summands().size() > 1;
      return is_arithmetic(term) || is_sum ? unknown(store_, term, term.type()) : view(term);
    });
  }

  TermStore& store_;
  std::span<const Term> nonzero_;
};

class LinearView {
 public:
  LinearView(TermStore& store, Budget& budget) : store_(store), budget_(budget) {}

  std::size_t cases = 0;  // each doubles the work of `lia`

  Term view(Term term) {
    if (const auto known = views_.find(term); known != views_.end()) return known->second;
    const Term result = look_at(term);
    return views_[term] = result;
  }

 private:
  static bool is_seen(Term term) {
    if (!term.is(Kind::Apply) || !std::ranges::all_of(term.operands(), is_native)) return false;
    if (is_any(term, {Op::FloorDivide, Op::Modulo})) return is_int_between(term[1], 1, INT_MAX);
    if (term.is(Op::Xor)) return term.type() == Base::Bool;
    return is_ring_operation(term) || describe(term.op()).form == Form::Comparison ||
           is_any(term, {Op::And, Op::Or, Op::Not, Op::Larger, Op::Smaller, Op::Abs, Op::Convert});
  }

  Term look_at(Term term) {
    if (term.is(Kind::Constant)) return term;
    if (!is_seen(term) && term.type() == Base::Bool) ++cases;
    if (!is_seen(term)) return unknown(store_, term, term.type());
    if (term.type() == Base::Int && is_any(term, {Op::Larger, Op::Smaller, Op::Abs})) ++cases;
    std::vector<Term> operands;
    for (const Term operand : term.operands()) operands.push_back(view(operand));
    const Term result = store_.rebuild(term, operands);
    if (!is_arithmetic(result)) return result;
    return polynomial_form(store_, result, budget_);
  }

  TermStore& store_;
  Budget& budget_;
  Substitution views_;
};

// Each product of unknowns in a polynomial becomes an unknown.
Term without_products(TermStore& store, Term whole) {
  return transform(store, whole, [&](Term term) -> Term {
    if (!term.is(Op::Multiply)) return {};
    std::vector<Term> factors;
    for (; term.is(Op::Multiply); term = term[0]) factors.push_back(term[1]);
    if (!term.is(Kind::Constant)) factors.push_back(std::exchange(term, store.integer(1, Base::Int)));
    Term product = factors[0];
    for (std::size_t i = 1; i < factors.size(); ++i)
      product = store.apply(Op::Multiply, {product, factors[i]});
    return store.apply(Op::Multiply, {term, factors.size() == 1 ? without_products(store, product)
                                                                : unknown(store, product, Base::Int)});
  });
}

}  // namespace

bool is_polynomial_identity(TermStore& store, Equation goal, std::span<const Term> nonzero, Budget& budget) {
  if (!goal.left.type().is_in(kRings)) return false;
  PolynomialView polynomials(store, nonzero);
  const Term difference =
      store.apply(Op::Subtract, {polynomials.view(goal.left), polynomials.view(goal.right)});
  return polynomial_form(store, difference, budget) == store.integer(0, goal.left.type());
}

bool is_tautology(TermStore& store, Equation goal, Budget& budget) {
  if (!is_native(goal.left)) return false;
  const bool on_bits = goal.left.type() == Base::Int;
  std::set<Term> atoms;
  const std::function<Term(Term)> bit = [&](Term whole) {
    return transform(store, whole, [&](Term term) -> Term {
      if (is_any(term, {Op::And, Op::Or, Op::Not}) ||
          (!on_bits && (term.is(Op::Xor) || term.is(Kind::Constant))))
        return {};
      if (is_int_between(term, -1, 0)) return store.boolean(is_int_between(term, -1, -1));
      if (!is_any(term, {Op::BitAnd, Op::BitOr, Op::Xor}))
        return *atoms.insert(unknown(store, term, Base::Bool)).first;
      budget.spend();
      return store.apply(term.is(Op::Xor)     ? Op::Xor
                         : term.is(Op::BitOr) ? Op::Or
                                              : Op::And,
                         {bit(term[0]), bit(term[1])});
    });
  };
  const Proposition claim{.left = bit(goal.left), .right = bit(goal.right)};
  return atoms.size() <= kMostBooleans && is_valid(store, claim, {}, budget);
}

bool follows_by_congruence(std::span<const Equation> facts, Equation goal, Budget& budget) {
  std::vector<Term> sides{goal.left, goal.right};
  for (const Equation& fact : facts) sides.insert(sides.end(), {fact.left, fact.right});
  std::vector<Term> terms = subterms(sides, [](Term term) { return term.type().is_scalar(); });
  std::erase_if(terms, [](Term term) { return !term.type().is_scalar(); });
  Substitution parents;
  const auto leader = [&](Term term) {
    while (parents.contains(term)) term = parents[term];
    return term;
  };
  const auto unite = [&](Term a, Term b) {
    return leader(a) != leader(b) && parents.emplace(leader(a), leader(b)).second;
  };
  for (const Equation& fact : facts) unite(fact.left, fact.right);
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    budget.spend(terms.size() * terms.size() / 16);
    for (const Term a : terms) {
      for (const Term b : terms) {
        if (!(a < b) || !same_head(a, b) ||
            !std::ranges::equal(a.operands(), b.operands(), {}, leader, leader))
          continue;
        has_grown = (a.type() == b.type() && unite(a, b)) || has_grown;
      }
    }
  }
  std::set<Term> truths;
  const bool is_absurd = std::ranges::any_of(terms, [&](Term term) {
    return term.is(Kind::Constant) && is_native(term) && !truths.insert(leader(term)).second;
  });
  return is_absurd || leader(goal.left) == leader(goal.right);
}

bool follows_linearly(TermStore& store, std::span<const Equation> facts, Equation goal, Budget& budget) {
  LinearView linear(store, budget);
  const auto equal = [&](Term a, Term b) {
    return without_products(store, store.apply(Op::Equal, {linear.view(a), linear.view(b)}));
  };
  const Proposition claim{.left = is_native(goal.left) ? equal(goal.left, goal.right) : store.boolean(false)};
  std::vector<Proposition> hypotheses;
  for (const Equation& fact : facts) {
    if (is_native(fact.left)) hypotheses.push_back({.left = equal(fact.left, fact.right)});
  }
  return linear.cases <= kMostLinearCases && is_valid(store, claim, hypotheses, budget);
}

}  // namespace tiezip::coq
