#include "prover/levels/polynomial.hpp"

#include "rewriter/values/kernel.hpp"

namespace tiezip {
namespace {

Value combine(const Kernel& kernel, Value a, const Value& b) {
  const std::array<const void*, 2> operands{a.data(), b.data()};
  kernel(a.data(), operands.data(), 1);
  return a;
}

Term balanced(TermStore& store, Op op, std::span<const Term> terms) {
  if (terms.size() == 1) return terms[0];
  const Term left = balanced(store, op, terms.first(terms.size() / 2));
  return store.apply(op, {left, balanced(store, op, terms.subspan(terms.size() / 2))});
}

bool comes_before(const Polynomial::Summand& a, const Polynomial::Summand& b) {
  return std::ranges::lexicographical_compare(a.monomial, b.monomial);
}

}  // namespace

Polynomial::Polynomial(Type ring, std::vector<Summand> summands) : ring_(ring) {
  if (!std::ranges::is_sorted(summands, comes_before)) std::ranges::sort(summands, comes_before);
  const Kernel add(Op::Add, std::array{ring, ring}, ring);
  for (Summand& summand : summands) {
    if (summands_.empty() || summands_.back().monomial != summand.monomial) {
      summands_.push_back(std::move(summand));
    } else {
      summands_.back().coefficient =
          combine(add, std::move(summands_.back().coefficient), summand.coefficient);
    }
  }
  const Value zero = Value::zero(ring);
  std::erase_if(summands_, [&](const Summand& summand) { return summand.coefficient == zero; });
}

Polynomial Polynomial::plus(const Polynomial& other, Budget& budget) const {
  budget.spend(summands_.size() + other.summands_.size());
  std::vector<Summand> all;
  all.reserve(summands_.size() + other.summands_.size());
  std::ranges::merge(summands_, other.summands_, std::back_inserter(all), comes_before);
  return {ring_, std::move(all)};
}

Polynomial Polynomial::times(const Polynomial& other, Budget& budget) const {
  const Kernel multiply(Op::Multiply, std::array{ring_, ring_}, ring_);
  std::vector<Summand> all;
  for (const Summand& a : summands_) {
    for (const Summand& b : other.summands_) {
      budget.spend(1 + (a.monomial.size() + b.monomial.size()) / 4);
      all.push_back({{}, combine(multiply, a.coefficient, b.coefficient)});
      std::ranges::merge(a.monomial, b.monomial, std::back_inserter(all.back().monomial));
    }
  }
  return {ring_, std::move(all)};
}

Term Polynomial::to_term(TermStore& store) const {
  if (summands_.empty()) return store.integer(0, ring_);
  const Value one = number(ring_, 1);
  std::vector<Term> terms;
  for (const auto& [monomial, coefficient] : summands_) {
    if (monomial.empty()) {
      terms.push_back(store.constant(coefficient, ring_));
      continue;
    }
    const Term product = balanced(store, Op::Multiply, {monomial.data(), monomial.size()});
    terms.push_back(coefficient == one
                        ? product
                        : store.apply(Op::Multiply, {store.constant(coefficient, ring_), product}));
  }
  return balanced(store, Op::Add, terms);
}

}  // namespace tiezip
