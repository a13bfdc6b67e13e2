#include "prover/levels/normaliser.hpp"

#include "prover/smt/zero_one.hpp"
#include "rewriter/rules/axioms.hpp"

namespace tiezip {
namespace {

constexpr int kHighestExponent = 4096;
constexpr int kRewriteDepth = 1000;

std::optional<std::int64_t> small_count(Term term) {
  if (!term.is(Kind::Constant)) return std::nullopt;
  const auto count = convert(term.value(), term.type(), Base::Int).as<Integer>();
  return count >= 0 && count <= kHighestExponent ? count.to_int64() : std::nullopt;
}

// Whether the conversion keeps sums and products.
bool is_homomorphism(Type from, Type to) {
  if (from == Base::Rat) return to == Base::Complex;
  return from == Base::Int ||
         (from.is_in(kMachineIntegers) && to.is_in(kMachineIntegers) && to.width() <= from.width());
}

bool is_polynomial(Term term) {
  if (!term.is(Kind::Apply) || !term.type().is_in(kRings)) return false;
  switch (term.op()) {
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Negate:
    case Op::Conj:
    case Op::Re:
    case Op::Im: return true;
    case Op::Power:
    case Op::ShiftLeft: return small_count(term[1]).has_value();
    case Op::Convert: return term[0].type() == term.type() || is_homomorphism(term[0].type(), term.type());
    default: return false;
  }
}

bool has_head_of(Term head, Term term) {
  if (head.is(Kind::Apply)) return term.is(head.op());
  return term.is(Kind::Call) && &term.function() == &head.function();
}

// `if a <= b then b else a` and its kin are ge and le.
Term as_extremum(TermStore& store, Term choice) {
  const Term test = choice[0];
  if (!(test.is(Op::Less) || test.is(Op::LessEqual)) || !test[0].type().is_in(kTotalOrders)) return {};
  if (choice[1] == test[0] && choice[2] == test[1]) return store.apply(Op::Smaller, test.operands());
  return choice[1] == test[1] && choice[2] == test[0] ? store.apply(Op::Larger, test.operands()) : Term();
}

// Leaves one of each run of equal neighbours, or none of an even run if they cancel.
void drop_repeats(std::vector<Term>& terms, bool cancels) {
  std::vector<Term> kept;
  for (const Term term : terms) {
    if (kept.empty() || kept.back() != term) {
      kept.push_back(term);
    } else if (cancels) {
      kept.pop_back();
    }
  }
  terms = std::move(kept);
}

}  // namespace

std::vector<Term> nested_operands(Term head, Term term) {
  std::vector<Term> found;
  for (std::vector<Term> pending{term}; !pending.empty();) {
    const Term next = pending.back();
    pending.pop_back();
    if (has_head_of(head, next)) {
      pending.insert(pending.end(), {next[1], next[0]});
    } else {
      found.push_back(next);
    }
  }
  return found;
}

Term nest(TermStore& store, Term head, std::span<const Term> operands) {
  Term result = operands[0];
  for (const Term operand : operands.subspan(1)) result = store.rebuild(head, std::array{result, operand});
  return result;
}

Term ScalarNormaliser::operator()(Term term) {
  if (const auto known = normal_.find(term); known != normal_.end()) return known->second;
  budget_.spend(4);
  const Term result = is_polynomial(term) ? term_of(polynomial(term)) : simplify(term);
  normal_.try_emplace(result, result);
  return normal_[term] = result;
}

const Polynomial& ScalarNormaliser::polynomial(Term term) {
  if (const auto known = polynomials_.find(term); known != polynomials_.end()) return known->second;
  if (is_polynomial(term)) return polynomials_.try_emplace(term, arithmetic(term)).first->second;
  const Term normal = (*this)(term);
  if (normal != term) return polynomial(normal);
  const Polynomial made =
      term.is(Kind::Constant) ? Polynomial::constant(term.type(), term.value()) : Polynomial::factor(term);
  return polynomials_.try_emplace(term, made).first->second;
}

Term ScalarNormaliser::term_of(const Polynomial& polynomial) {
  budget_.spend(polynomial.summands().size());
  const Term term = polynomial.to_term(store_);
  polynomials_.try_emplace(term, polynomial);
  return term;
}

Polynomial ScalarNormaliser::arithmetic(Term term) {
  const Type ring = term.type();
  const auto constant = [&](const Rational& real, const Rational& imaginary = {}) {
    return Polynomial::constant(ring, number(ring, real, imaginary));
  };
  const auto minus = [&](const Polynomial& a, const Polynomial& b) {
    return a.plus(product(constant(-1), b), budget_);
  };
  const Polynomial& a = polynomial(term[0]);
  switch (term.op()) {
    case Op::Add: return a.plus(polynomial(term[1]), budget_);
    case Op::Subtract: return minus(a, polynomial(term[1]));
    case Op::Negate: return product(constant(-1), a);
    case Op::Multiply: return product(a, polynomial(term[1]));
    case Op::Divide: {
      // x / y is x * (1 / y), at 0 too.
      const Term inverse = store_.apply(Op::Divide, {store_.integer(1, ring), (*this)(term[1])});
      const Term value = compute(store_, inverse);
      return product(a, value ? polynomial(value) : Polynomial::factor(inverse));
    }
    case Op::ShiftLeft: return product(a, constant(shift_left(Integer(1), *small_count(term[1]))));
    case Op::Power: {
      Polynomial power = constant(1);
      for (std::int64_t left = *small_count(term[1]); left > 0; --left) power = product(power, a);
      return power;
    }
    case Op::Conj: return conjugate(a);
    case Op::Re: return ring == Base::Complex ? product(a.plus(conjugate(a), budget_), constant({1, 2})) : a;
    case Op::Im:
      return ring == Base::Complex ? product(minus(a, conjugate(a)), constant(0, {-1, 2})) : constant(0);
    default: return a.ring() == ring ? a : converted(a, ring);
  }
}

Polynomial ScalarNormaliser::product(const Polynomial& a, const Polynomial& b) {
  if (options_.expands_products || a.is_constant() || b.is_constant()) return a.times(b, budget_);
  const auto as_factor = [&](const Polynomial& sum) {
    return sum.summands().size() == 1 ? sum : Polynomial::factor(term_of(sum));
  };
  return as_factor(a).times(as_factor(b), budget_);
}

Polynomial ScalarNormaliser::conjugate(const Polynomial& a) {
  if (a.ring() != Base::Complex) return a;
  budget_.spend(a.summands().size());
  std::vector<Polynomial::Summand> summands = a.summands();
  for (auto& [monomial, coefficient] : summands) {
    coefficient = Value::of(conj(coefficient.as<Cyclotomic>()));
    for (Term& factor : monomial) factor = factor.is(Op::Conj) ? factor[0] : store_.apply(Op::Conj, {factor});
    std::sort(monomial.begin(), monomial.end());
  }
  return {a.ring(), std::move(summands)};
}

Polynomial ScalarNormaliser::converted(const Polynomial& a, Type ring) {
  budget_.spend(a.summands().size());
  std::vector<Polynomial::Summand> summands = a.summands();
  for (auto& [monomial, coefficient] : summands) {
    coefficient = convert(coefficient, a.ring(), ring);
    for (Term& factor : monomial) factor = store_.convert(factor, ring);
    std::sort(monomial.begin(), monomial.end());
  }
  return {ring, std::move(summands)};
}

Term ScalarNormaliser::simplify(Term term) {
  std::vector<Term> operands;
  for (const Term operand : term.operands()) operands.push_back((*this)(operand));
  term = store_.rebuild(term, operands);
  switch (term.kind()) {
    case Kind::Tuple: return whole_of(term);
    case Kind::Field: return term[0].is(Kind::Tuple) ? term[0][term.index()] : term;
    case Kind::Apply:
      if (const Term simpler = simplify_operator(term)) return (*this)(simpler);
      return arrange(term);
    default:
      if (const Term rewritten = rewrite(term)) return rewritten;
      return arrange(term);
  }
}

// No term if there is nothing to do.
Term ScalarNormaliser::simplify_operator(Term term) {
  if (term.is(Op::If)) {
    if (term[0].is(Kind::Constant)) return term[term[0].value().as<bool>() ? 1 : 2];
    return term[1] == term[2] ? term[1] : as_extremum(store_, term);
  }
  if (const Term value = compute(store_, term)) return value;
  if (is_polynomial(term)) return term;
  const bool is_reflexive = !term[0].type().is_in(kFloats) && term[0] == term.operands().back();
  switch (term.op()) {
    case Op::Greater: return store_.apply(Op::Less, {term[1], term[0]});
    case Op::GreaterEqual: return store_.apply(Op::LessEqual, {term[1], term[0]});
    case Op::NotEqual: return store_.apply(Op::Not, {store_.apply(Op::Equal, term.operands())});
    case Op::Equal:
    case Op::LessEqual: return is_reflexive ? store_.boolean(true) : Term();
    case Op::And:
    case Op::Or: {
      const Term decisive = store_.boolean(term.is(Op::Or));
      return term[0] == decisive || term[1] == decisive ? decisive : Term();
    }
    case Op::Not:
      if (term[0].is(Op::Less) && term[0][0].type().is_in(kTotalOrders))
        return store_.apply(Op::LessEqual, {term[0][1], term[0][0]});
      return term[0].is(Op::Not) ? term[0][0] : Term();
    default: return {};
  }
}

// No term if no assumed rule applies.
Term ScalarNormaliser::rewrite(Term term) {
  if (assumed_.rules.empty()) return {};
  budget_.spend(assumed_.rules.size());
  const Term swapped =
      laws_of(term).is_commutative ? store_.rebuild(term, std::array{term[1], term[0]}) : Term();
  for (const AssumedRule& rule : assumed_.rules) {
    Term result = rule.rewrite(store_, term);
    if (!result && swapped) result = rule.rewrite(store_, swapped);
    if (!result) continue;
    if (++rewrites_open_ > kRewriteDepth) throw Stopped(StopReason::Work);
    result = (*this)(result);
    --rewrites_open_;
    return result;
  }
  return {};
}

OperatorLaws ScalarNormaliser::laws_of(Term term) {
  if (term.is(Kind::Call)) {
    const auto known = assumed_.operators.find(&term.function());
    return known == assumed_.operators.end() ? OperatorLaws() : known->second;
  }
  if (!term.is(Kind::Apply)) return {};
  const auto lattice = [](Term identity) {
    return OperatorLaws{true, true, true, false, identity, identity};
  };
  const auto zero = [&] { return store_.constant(Value::zero(term.type()), term.type()); };
  switch (term.op()) {
    case Op::And: return lattice(store_.boolean(true));
    case Op::Or:
    case Op::BitOr: return lattice(zero());
    case Op::BitAnd: return lattice({});
    case Op::Xor: return {true, true, false, true, zero(), zero()};
    case Op::Add:
    case Op::Multiply: return {.is_associative = term.type().is_in(kRings), .is_commutative = true};
    case Op::Equal: return {.is_commutative = true};
    case Op::Larger:
    case Op::Smaller:
      return {options_.flattens_orders && term.type().is_in(kTotalOrders), term.type().is_in(kTotalOrders),
              true};
    default: return {};
  }
}

// Puts the operands of a binary operator in the order that its laws allow.
Term ScalarNormaliser::arrange(Term term) {
  if (term.operands().size() != 2) return term;
  const OperatorLaws laws = laws_of(term);
  // An identity's own normal form is not asked for, since it may hold this very operator.
  if (term[0] == laws.left_identity || (laws.is_commutative && term[0] == laws.right_identity))
    return term[1];
  if (term[1] == laws.right_identity || (laws.is_commutative && term[1] == laws.left_identity))
    return term[0];
  std::vector<Term> operands =
      laws.is_associative ? nested_operands(term, term) : std::vector{term[0], term[1]};
  budget_.spend(operands.size());
  if (laws.is_commutative) std::ranges::sort(operands);
  if (laws.is_idempotent || laws.cancels) drop_repeats(operands, laws.cancels);
  return operands.empty() ? laws.left_identity : nest(store_, term, operands);
}

}  // namespace tiezip
