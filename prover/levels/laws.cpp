#include "prover/levels/laws.hpp"

namespace tiezip {
namespace {

bool contains(std::span<const Term> terms, Term term) {
  return std::ranges::find(terms, term) != terms.end();
}

bool match(Term pattern, Term term, std::span<const Term> bound, Substitution& found) {
  if (pattern.type() != term.type()) return false;
  if (contains(bound, pattern)) return found.try_emplace(pattern, term).first->second == term;
  if (pattern.operands().empty() || pattern.kind() != term.kind()) return pattern == term;
  if (pattern.op() != term.op() || pattern.index() != term.index() ||
      pattern.node()->payload != term.node()->payload)
    return false;
  for (std::size_t i = 0; i < pattern.operands().size(); ++i) {
    if (!match(pattern[i], term[i], bound, found)) return false;
  }
  return true;
}

class Recogniser {
 public:
  Recogniser(AssumedLaws& laws, std::span<const Term> bound) : laws_(laws), bound_(bound) {}

  void add(Term a, Term b) {
    if (a == b || add_operator_law(a, b) || add_operator_law(b, a)) return;
    if (prefers_reversed(a, b)) std::swap(a, b);
    if (is_rule(a, b)) laws_.rules.push_back({{bound_.begin(), bound_.end()}, a, b});
  }

 private:
  bool is_bound(Term term) const { return contains(bound_, term); }
  bool is_ground(Term term) const {
    return std::ranges::none_of(variables_of(term), [&](Term variable) { return is_bound(variable); });
  }
  bool are_distinct_bound(std::vector<Term> terms) const {
    std::ranges::sort(terms);
    return std::ranges::adjacent_find(terms) == terms.end() &&
           std::ranges::all_of(terms, [&](Term each) { return is_bound(each); });
  }

  bool add_operator_law(Term a, Term b) {
    if (!a.is(Kind::Call) || a.operands().size() != 2) return false;
    const auto is_op = [&](Term term) { return term.is(Kind::Call) && &term.function() == &a.function(); };
    OperatorLaws& laws = laws_.operators[&a.function()];
    if (is_op(b) && a[0] == b[1] && a[1] == b[0] && are_distinct_bound({a[0], a[1]})) {
      laws.is_commutative = true;
    } else if (is_op(b) && is_op(a[0]) && is_op(b[1]) && a[0][0] == b[0] && a[0][1] == b[1][0] &&
               a[1] == b[1][1] && are_distinct_bound({a[0][0], a[0][1], a[1]})) {
      laws.is_associative = true;
    } else if (is_bound(b) && a[0] == b && a[1] == b) {
      laws.is_idempotent = true;
    } else if (is_bound(b) && a[1] == b && is_ground(a[0]) && !laws.left_identity) {
      laws.left_identity = a[0];
    } else if (is_bound(b) && a[0] == b && is_ground(a[1]) && !laws.right_identity) {
      laws.right_identity = a[1];
    } else {
      return false;
    }
    return true;
  }

  bool is_rule(Term from, Term to) const {
    if (from.is(Kind::Variable) ? is_bound(from) : !from.is(Kind::Call)) return false;
    const std::vector<Term> given = variables_of(from);
    const auto is_given = [&](Term variable) { return !is_bound(variable) || contains(given, variable); };
    Substitution ignored;
    const bool loops = contains(subterms(to), from) || match(from, to, bound_, ignored);
    return std::ranges::all_of(variables_of(to), is_given) && !loops;
  }

  // A law either drops something, as f (f x) = x does, or spreads one operator over another, as a
  // homomorphism does.
  bool prefers_reversed(Term a, Term b) const {
    if (!is_rule(a, b) || !is_rule(b, a)) return !is_rule(a, b);
    if (a.is(Kind::Variable) || b.is(Kind::Variable))
      return !a.is(Kind::Variable) || (b.is(Kind::Variable) && a < b);
    const std::size_t size_of_a = subterms(a).size();
    const std::size_t size_of_b = subterms(b).size();
    const bool spreads = a.depth() == b.depth() && !bound_.empty();
    return spreads ? size_of_b < size_of_a : size_of_b > size_of_a;
  }

  AssumedLaws& laws_;
  std::span<const Term> bound_;
};

}  // namespace

Term AssumedRule::rewrite(TermStore& store, Term term) const {
  Substitution found;
  return match(from, term, bound, found) ? substitute(store, to, found) : Term();
}

Term whole_of(Term term) {
  if (!term.is(Kind::Tuple) || !term[0].is(Kind::Field) || term[0][0].type() != term.type()) return term;
  for (std::size_t i = 0; i < term.operands().size(); ++i) {
    if (!term[i].is(Kind::Field) || term[i].index() != i || term[i][0] != term[0][0]) return term;
  }
  return term[0][0];
}

AssumedLaws recognise_laws(TermStore& store, std::span<const ScalarFormula> hypotheses) {
  AssumedLaws laws;
  const auto tidy = [&](Term term) { return transform(store, term, {}, whole_of); };
  for (const ScalarFormula& hypothesis : hypotheses) {
    if (!hypothesis.premises.empty()) continue;
    for (const auto& [left, right] : hypothesis.conclusions) {
      const bool is_condition =
          left.is(Kind::Apply) && right.is(Kind::Constant) && right == store.boolean(true);
      if (!is_condition) {
        Recogniser(laws, hypothesis.bound).add(tidy(left), tidy(right));
      } else if (left.is(Op::Equal) && !left[0].type().is_in(kFloats)) {
        Recogniser(laws, hypothesis.bound).add(tidy(left[0]), tidy(left[1]));
      }
    }
  }
  return laws;
}

}  // namespace tiezip
