#include "rewriter/rules/rule.hpp"

#include "rewriter/terms/unfold.hpp"

namespace tiezip {
namespace {

constexpr std::string_view kBlankName = "<any>";

bool bind(Term variable, Term term, Bindings& bindings) {
  if (const Term earlier = bindings.find(variable)) return earlier == term;
  bindings.terms.emplace_back(variable, term);
  return true;
}

bool match(const Rule& rule, Level pattern, Level level, Bindings& bindings) {
  if (!rule.binds(pattern)) return pattern == level;
  if (level.offset < pattern.offset) return false;
  const Level value = level.plus(-pattern.offset);
  if (const auto earlier = bindings.find(pattern.variable)) return *earlier == value;
  bindings.levels.emplace_back(pattern.variable, value);
  return true;
}

bool has_scalar_operands(Term term) {
  return std::ranges::all_of(term.operands(), [](Term operand) { return operand.type().is_scalar(); });
}

}  // namespace

Rule general_rule(std::string name, Term left, Term right) {
  Rule rule{.name = std::move(name), .left = left, .right = right};
  for (const Term term : subterms(std::array{left, right}, &Term::has_variables)) {
    if (!term.is(Kind::Variable)) continue;
    if (!is_blank(term)) rule.variables.push_back(term);
    for (const Type leaf : term.type().leaves()) {
      if (!leaf.level().is_constant() && !rule.binds(leaf.level()))
        rule.levels.push_back(leaf.level().variable);
    }
  }
  return rule;
}

std::vector<Term> terms_of(const Rule& rule) {
  std::vector<Term> terms{rule.left, rule.right};
  for (const Rule& premise : rule.premises) std::ranges::copy(terms_of(premise), std::back_inserter(terms));
  return terms;
}

Term blank(TermStore& store, Type list) { return store.variable(std::string(kBlankName), list); }

bool is_blank(Term term) { return term.is(Kind::Variable) && term.name() == kBlankName; }

bool is_length_operand(Term term, std::size_t index) {
  if (term.is(Kind::Fill)) return index == 1;
  return term.is(Kind::Len) || term.is(Kind::Iota) || term.is(Kind::Roots) || term.is(Kind::Twiddles);
}

bool is_pointwise(Term term) { return term.is_lifted() || (term.is(Op::If) && term.type().is_list()); }

bool same_head(Term a, Term b) {
  const TermNode& x = *a.node();
  const TermNode& y = *b.node();
  if (x.kind != y.kind || x.detail != y.detail || x.index != y.index || x.payload != y.payload) return false;
  const bool names_type = a.is(Kind::Constant) || a.is(Op::Convert) || a.is(Kind::Len) || a.is(Kind::Iota);
  return x.arity == y.arity && (!names_type || x.type.element() == y.type.element());
}

Term fill_to(TermStore& store, Term scalar, Type type) {
  if (!type.is_list() || scalar.type().is_list()) return scalar;
  return store.fill(scalar, blank(store, Type::list(Base::Bool, type.level())));
}

Term truth_like(TermStore& store, Term condition) {
  return fill_to(store, store.boolean(true), condition.type());
}

Term Bindings::find(Term variable) const {
  for (const auto& [key, term] : terms) {
    if (key == variable) return term;
  }
  return {};
}

std::optional<Level> Bindings::find(int level) const {
  for (const auto& [key, value] : levels) {
    if (key == level) return value;
  }
  return std::nullopt;
}

Level Bindings::operator()(Level level) const {
  const auto value = level.is_constant() ? std::nullopt : find(level.variable);
  return value ? value->plus(level.offset) : level;
}

bool match(const Rule& rule, Type pattern, Type type, Bindings& bindings) {
  if (pattern.is_scalar()) return pattern == type;
  if (pattern.is_list()) {
    return type.is_list() && pattern.element() == type.element() &&
           match(rule, pattern.level(), type.level(), bindings);
  }
  return type.is_tuple() && std::ranges::equal(pattern.parts(), type.parts(),
                                               [&](Type a, Type b) { return match(rule, a, b, bindings); });
}

bool match(const Rule& rule, Term pattern, Term term, Bindings& bindings) {
  if (pattern.is(Kind::Variable)) {
    if (rule.binds(pattern))
      return match(rule, pattern.type(), term.type(), bindings) && bind(pattern, term, bindings);
    if (!is_blank(pattern)) return pattern == term;
    return is_blank(term) && match(rule, pattern.type(), term.type(), bindings);
  }
  return same_head(pattern, term) && pattern.is_lifted() == term.is_lifted() &&
         std::ranges::equal(pattern.operands(), term.operands(),
                            [&](Term a, Term b) { return match(rule, a, b, bindings); });
}

Term instantiate(TermStore& store, Term pattern, const Bindings& bindings) {
  return transform(store, pattern, [&](Term term) -> Term {
    if (!term.has_variables()) return term;
    if (!term.is(Kind::Variable)) return {};
    if (const Term value = bindings.find(term)) return value;
    const Type type = map_levels(term.type(), bindings);
    return type == term.type() ? term : store.variable(term.name(), type);
  });
}

bool lifts(const Rule& rule) {
  if (!rule.premises.empty() || !rule.levels.empty() || !rule.left.type().is_scalar()) return false;
  std::unordered_set<Term> varying(rule.variables.begin(), rule.variables.end());
  for (const Term term : subterms(std::array{rule.left, rule.right}, &Term::has_variables)) {
    if (std::ranges::any_of(term.operands(), [&](Term operand) { return varying.contains(operand); }))
      varying.insert(term);
    if (varying.contains(term) && !(term.type().is_scalar() && has_scalar_operands(term))) return false;
  }
  return true;
}

bool match_lifted(const Rule& rule, Term pattern, Term term, Bindings& bindings) {
  if (term.is(Kind::Fill)) term = term[0];
  if (pattern.type() != term.type().element()) return false;
  if (rule.binds(pattern)) return bind(pattern, term, bindings);
  if (pattern.operands().empty() || !has_scalar_operands(pattern)) return pattern == term;
  return same_head(pattern, term) &&
         std::ranges::equal(pattern.operands(), term.operands(),
                            [&](Term a, Term b) { return match_lifted(rule, a, b, bindings); });
}

Term instantiate_lifted(TermStore& store, Term pattern, const Bindings& bindings) {
  return substitute_lifted(store, pattern, {bindings.terms.begin(), bindings.terms.end()});
}

bool is_instance(const Rule& rule, Term left, Term right) {
  if (!rule.premises.empty() || left.type() != right.type()) return false;
  Bindings bindings;
  if (left.type().is_list() && rule.left.type().is_scalar()) {
    return lifts(rule) && match_lifted(rule, rule.left, left, bindings) &&
           match_lifted(rule, rule.right, right, bindings);
  }
  return match(rule, rule.left, left, bindings) && match(rule, rule.right, right, bindings);
}

}  // namespace tiezip
