#include "prover/kernel/polynomial.hpp"

#include <optional>

namespace tiezip {
namespace {

constexpr int kLargestExponent = 64;
constexpr int kLargestDegree = 4096;

// Scalars come before lists, so that they multiply out first.
struct ScalarsFirst {
  bool operator()(Term a, Term b) const {
    return std::pair(a.type().is_list(), a) < std::pair(b.type().is_list(), b);
  }
};
using Monomial = std::map<Term, int, ScalarsFirst>;
using Polynomial = std::map<Monomial, Value>;

bool is_never_zero(Term atom) {
  return atom.is(Kind::Twiddles) || (atom.is(Kind::Len) && atom.type().is_in({Base::Rat, Base::Complex}));
}

std::optional<int> small_natural(const Value& value, Type type) {
  if (type != Base::Int) return std::nullopt;
  const auto whole = value.as<Integer>();
  return whole >= 0 && whole <= kLargestExponent ? std::optional<int>(whole.low_bits()) : std::nullopt;
}

class Ring {
 public:
  Ring(TermStore& store, Type type, Budget& budget) : store_(store), type_(type), budget_(budget) {}

  Polynomial read(Term term) {
    if (term.is(Kind::Constant)) return scaled(one(), term.value());
    if (term.is(Kind::Roots)) return power_of(store_.primitive(Kind::Twiddles, term[0]), 2);
    if (!is_arithmetic(term)) return power_of(term, 1);
    budget_.spend();
    Polynomial first = read(term[0]);
    switch (term.op()) {
      case Op::Add: return sum(std::move(first), read(term[1]));
      case Op::Subtract: return sum(std::move(first), scaled(read(term[1]), minus_one_));
      case Op::Negate: return scaled(first, minus_one_);
      case Op::Multiply: return product(first, read(term[1]));
      case Op::Divide: return product(first, inverse(read(term[1])));
      default: return raise(first, term);
    }
  }

  Term write(const Polynomial& polynomial) {
    Term total;
    for (const bool negatives : {false, true}) {
      for (const auto& [monomial, coefficient] : polynomial) {
        if (is_negative(coefficient) != negatives) continue;
        const Term part = write(
            monomial, negatives && total ? operate(Op::Multiply, coefficient, minus_one_) : coefficient);
        total = total ? store_.apply(negatives ? Op::Subtract : Op::Add, {total, part}) : part;
      }
    }
    return total ? total : store_.integer(0, type_);
  }

 private:
  Polynomial one() const { return {{{}, one_}}; }
  Polynomial power_of(Term atom, int exponent) const { return {{{{atom, exponent}}, one_}}; }
  Value operate(Op op, const Value& a, const Value& b) const {
    return apply(op, std::array{type_, type_}, std::array{a, b}, type_);
  }
  bool is_negative(const Value& value) const {
    return value != one_ && (value == minus_one_ || to_source(value, type_).starts_with('-'));
  }

  void add(Polynomial& polynomial, const Monomial& monomial, const Value& coefficient) {
    budget_.spend(1 + monomial.size());
    const auto [entry, is_new] = polynomial.try_emplace(monomial, coefficient);
    if (!is_new) entry->second = operate(Op::Add, entry->second, coefficient);
    if (entry->second == zero_) polynomial.erase(entry);
  }

  Polynomial sum(Polynomial a, const Polynomial& b) {
    for (const auto& [monomial, coefficient] : b) add(a, monomial, coefficient);
    return a;
  }

  Polynomial scaled(const Polynomial& a, const Value& factor) { return product(a, {{{}, factor}}); }

  Polynomial product(const Polynomial& a, const Polynomial& b) {
    Polynomial result;
    for (const auto& [left, c] : a) {
      for (const auto& [right, d] : b) {
        Monomial monomial = left;
        for (const auto& [atom, exponent] : right) {
          monomial[atom] += exponent;
          if (std::abs(monomial[atom]) > kLargestDegree) throw Stopped(StopReason::Work);
          if (monomial[atom] == 0) monomial.erase(atom);
        }
        add(result, monomial, c == one_ ? d : operate(Op::Multiply, c, d));
      }
    }
    return result;
  }

  Polynomial power(const Polynomial& base, int exponent) {
    Polynomial result = one();
    for (int i = 0; i < exponent; ++i) result = product(result, base);
    return result;
  }

  Term reciprocal(Term term) { return store_.apply(Op::Divide, {store_.constant(one_, type_), term}); }

  // With 1 / 0 = 0, the inverse of a product is still the product of the inverses.
  Polynomial inverse(const Polynomial& divisor) {
    if (divisor.size() != 1) return divisor.empty() ? divisor : power_of(reciprocal(write(divisor)), 1);
    const auto& [monomial, coefficient] = *divisor.begin();
    Polynomial result = scaled(one(), operate(Op::Divide, one_, coefficient));
    for (const auto& [atom, exponent] : monomial) {
      if (is_never_zero(atom)) {
        result = product(result, power_of(atom, -exponent));
      } else {
        result = product(result, atom.is(Op::Divide) ? power(read(atom[1]), exponent)
                                                     : power_of(reciprocal(atom), exponent));
      }
    }
    return result;
  }

  Polynomial raise(const Polynomial& base, Term term) {
    if (term[1].type().element() != Base::Int) return power_of(term, 1);
    Ring integers(store_, Base::Int, budget_);
    Polynomial result = one();
    for (const auto& [monomial, coefficient] : integers.read(term[1])) {
      const auto times = small_natural(coefficient, Base::Int);
      const auto is_natural = [](const auto& factor) {
        return factor.first.is(Kind::Len) || factor.first.is(Kind::Iota);
      };
      if (!times || !std::ranges::all_of(monomial, is_natural)) return power_of(term, 1);
      const Polynomial factor =
          monomial.empty() ? base : raise_once(base, integers.write(monomial, integers.one_));
      result = product(result, power(factor, *times));
    }
    return result;
  }

  // A product to a natural power is the product of the powers.
  Polynomial raise_once(const Polynomial& base, Term natural) {
    const auto raised = [&](Term factor) { return store_.apply(Op::Power, {factor, natural}); };
    if (base.size() != 1) return power_of(raised(write(base)), 1);
    const auto& [monomial, coefficient] = *base.begin();
    Polynomial result =
        coefficient == one_ ? one() : power_of(raised(store_.constant(coefficient, type_)), 1);
    for (const auto& [atom, exponent] : monomial)
      result = product(result, power_of(raised(exponent < 0 ? reciprocal(atom) : atom), std::abs(exponent)));
    return result;
  }

  Term write(const Monomial& monomial, const Value& coefficient) {
    const bool is_unit = coefficient == one_ || coefficient == minus_one_;
    Term result = is_unit && !monomial.empty() ? Term() : store_.constant(coefficient, type_);
    const auto multiply = [&](Term atom, int exponent) {
      const Term factor = exponent < 0 ? reciprocal(atom) : atom;
      for (int i = 0; i < std::abs(exponent); ++i)
        result = result ? store_.apply(Op::Multiply, {result, factor}) : factor;
    };
    for (const auto& [atom, exponent] : monomial) {
      if (atom.is(Kind::Twiddles)) multiply(store_.primitive(Kind::Roots, atom[0]), exponent / 2);
      multiply(atom, atom.is(Kind::Twiddles) ? exponent % 2 : exponent);
    }
    return is_unit && coefficient != one_ && !monomial.empty() ? store_.apply(Op::Negate, {result}) : result;
  }

  TermStore& store_;
  Type type_;
  Budget& budget_;
  Value zero_ = number(type_, 0);
  Value one_ = number(type_, 1);
  Value minus_one_ = number(type_, -1);
};

}  // namespace

bool is_arithmetic(Term term) {
  return term.is(Kind::Apply) && term.type().element().is_in(kRings) &&
         (term.is(Op::Add) || term.is(Op::Subtract) || term.is(Op::Multiply) || term.is(Op::Divide) ||
          term.is(Op::Negate) || term.is(Op::Power));
}

Term polynomial_form(TermStore& store, Term term, Budget& budget) {
  Ring ring(store, term.type().element(), budget);
  return ring.write(ring.read(term));
}

}  // namespace tiezip
