#include "prover/kernel/algebra.hpp"

#include "prover/kernel/polynomial.hpp"
#include "rewriter/rules/axioms.hpp"

namespace tiezip {
namespace {

bool is_binary_call(Term term) {
  if (!term.is(Kind::Call)) return false;
  const Function& function = term.function();
  return function.is_scalar() && function.parameters == std::vector{function.result, function.result};
}

// The term whose fields, in order, make up the tuple.
Term taken_apart(Term tuple) {
  for (std::size_t i = 0; i < tuple.operands().size(); ++i) {
    if (!tuple[i].is(Kind::Field) || tuple[i].index() != i || tuple[i][0] != tuple[0][0]) return tuple;
  }
  return !tuple.operands().empty() && tuple[0][0].type() == tuple.type() ? tuple[0][0] : tuple;
}

}  // namespace

std::vector<Term> word_of(Term term, Budget& budget) {
  std::vector<Term> word;
  for (std::vector<Term> pending{term}; !pending.empty();) {
    const Term next = pending.back();
    pending.pop_back();
    budget.spend();
    if (same_head(next, term)) {
      pending.insert(pending.end(), {next[1], next[0]});
    } else {
      word.push_back(next);
    }
  }
  return word;
}

Algebra::Algebra(TermStore& store, std::span<const Rule> facts, Budget& budget)
    : store_(store), budget_(budget) {
  for (const Rule& fact : facts) {
    if (!fact.premises.empty() || !fact.levels.empty() || !fact.left.type().is_scalar()) continue;
    learn(fact, fact.left, fact.right);
    learn(fact, fact.right, fact.left);
  }
}

void Algebra::learn(const Rule& fact, Term left, Term right) {
  if (!is_binary_call(left)) return;
  const auto op = [&](Term a, Term b) { return store_.call(left.function(), {a, b}); };
  const auto are_bound = [&](const std::set<Term>& terms, std::size_t count) {
    return terms.size() == count && std::ranges::all_of(terms, [&](Term term) { return fact.binds(term); });
  };
  const auto is_fixed = [&](Term term) { return term.operands().empty() && !fact.binds(term); };
  const Term a = left[0];
  const Term b = left[1];
  Laws& laws = laws_[&left.function()];
  if (same_head(a, left) && are_bound({a[0], a[1], b}, 3) && right == op(a[0], op(a[1], b)))
    laws.is_associative = true;
  if (are_bound({a, b}, 2) && right == op(b, a)) laws.is_commutative = true;
  if (are_bound({a, b, right}, 1)) laws.is_idempotent = true;
  if (is_fixed(a) && are_bound({b, right}, 1)) laws.left_identity = a;
  if (is_fixed(b) && are_bound({a, right}, 1)) laws.right_identity = b;
}

Laws Algebra::laws_of(Term term) const {
  if (term.is(Kind::Call)) {
    const auto known = laws_.find(&term.function());
    return known == laws_.end() ? Laws() : known->second;
  }
  const Type element = term.type().element();
  if (!term.is(Kind::Apply) || element.is_in(kFloats)) return {};
  const auto monoid = [&](bool is_idempotent, int identity) {
    const Term unit =
        element == Base::Bool ? store_.boolean(identity != 0) : store_.integer(identity, element);
    return Laws{true, true, is_idempotent, unit, unit};
  };
  switch (term.op()) {
    case Op::Larger:
    case Op::Smaller: return {true, true, true};
    case Op::BitAnd: return monoid(true, -1);
    case Op::And: return monoid(true, 1);
    case Op::Or:
    case Op::BitOr: return monoid(true, 0);
    case Op::Xor:
    case Op::Add: return monoid(false, 0);
    case Op::Multiply: return monoid(false, 1);
    default: return {};
  }
}

Term Algebra::normal(Term term) {
  if (term.operands().empty()) return term;
  if (const auto known = normal_forms_.find(term); known != normal_forms_.end()) return known->second;
  budget_.spend();
  std::vector<Term> operands;
  for (const Term operand : term.operands())
    operands.push_back(is_length_operand(term, operands.size()) ? operand : normal(operand));
  return normal_forms_[term] = rearranged(store_.rebuild(term, operands));
}

Term Algebra::rearranged(Term term) {
  if (const Term value = compute(store_, term)) return value;
  if (term.operands().empty()) return term;
  if (is_length_operand(term, term.operands().size() - 1)) {
    const Type list = term.operands().back().type();
    const bool has_its_type = term.is(Kind::Roots) || term.is(Kind::Twiddles);
    std::vector<Term> operands(term.operands().begin(), term.operands().end());
    operands.back() = blank(store_, has_its_type ? list : Type::list(Base::Bool, list.level()));
    return store_.rebuild(term, operands);
  }
  if (term.is(Kind::First) || term.is(Kind::Last)) return end_of(term);
  const Term bare = without_fills(term);
  return fill_to(store_, bare == term ? operator_form(term) : rearranged(bare), term.type());
}

Term Algebra::without_fills(Term term) {
  if (!is_pointwise(term)) return term;
  std::vector<Term> operands;
  for (const Term operand : term.operands())
    operands.push_back(operand.is(Kind::Fill) ? operand[0] : operand);
  return std::ranges::equal(operands, term.operands()) ? term : store_.rebuild(term, operands);
}

Term Algebra::end_of(Term term) {
  const Term list = term[0];
  if (list.is(Kind::Fill)) return list[0];
  if (!is_pointwise(list)) return term;
  std::vector<Term> operands;
  for (const Term operand : list.operands())
    operands.push_back(operand.type().is_list() ? normal(store_.primitive(term.kind(), operand)) : operand);
  return rearranged(store_.rebuild(list, operands));
}

// The result may be a scalar where `term` is a list.
Term Algebra::operator_form(Term term) {
  if (is_arithmetic(term)) {
    const Type element = term.type().element();
    laws_used_.insert(element.to_string() +
                      (element.is_in(kFields) ? " is a field" : " is a commutative ring"));
    return polynomial_form(store_, term, budget_);
  }
  if (term.is(Kind::Tuple)) return taken_apart(term);
  if (term.is(Kind::Field) && term[0].is(Op::If)) {
    const auto part = [&](std::size_t i) { return rearranged(store_.field(term[0][i], term.index())); };
    return rearranged(store_.apply(Op::If, {term[0][0], part(1), part(2)}));
  }
  if (term.is(Op::If) && term[1] == term[2]) return term[1];
  if (term.is(Op::Not) && term[0].is(Op::Not)) return term[0][0];
  if (term.is(Op::Greater) || term.is(Op::GreaterEqual))
    return rearranged(store_.apply(term.is(Op::Greater) ? Op::Less : Op::LessEqual, {term[1], term[0]}));
  if (term.is(Kind::Apply) && describe(term.op()).form == Form::Comparison && term[0] == term[1] &&
      !term[0].type().element().is_in(kFloats))
    return store_.boolean(term.is(Op::Equal) || term.is(Op::LessEqual));
  return term.is(Kind::Apply) || term.is(Kind::Call) ? word_form(term, laws_of(term)) : term;
}

Term Algebra::word_form(Term term, const Laws& laws) {
  if (term.operands().size() != 2) return term;
  if (term[0] == laws.left_identity) return term[1];
  if (term[1] == laws.right_identity || (laws.is_idempotent && term[0] == term[1])) return term[0];
  if (!laws.is_associative && !laws.is_commutative) return term;
  std::vector<Term> word = laws.is_associative ? word_of(term, budget_) : std::vector{term[0], term[1]};
  if (laws.is_commutative)
    std::ranges::sort(word, {}, [](Term part) { return std::pair(part.type().is_list(), part); });
  std::vector<Term> kept;
  for (const Term part : word) {
    const bool absorbs = (term.is(Op::And) || term.is(Op::Or)) && part.is(Kind::Constant);
    if (absorbs) return part;
    const bool repeats = !kept.empty() && kept.back() == part;
    if (repeats && term.is(Op::Xor)) {
      kept.pop_back();
    } else if (!repeats || !laws.is_idempotent) {
      kept.push_back(part);
    }
  }
  if (kept.empty()) return laws.left_identity;
  Term result = kept.front();
  for (std::size_t i = 1; i < kept.size(); ++i) result = store_.rebuild(term, std::array{result, kept[i]});
  return result;
}

}  // namespace tiezip
