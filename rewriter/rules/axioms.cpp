#include "rewriter/rules/axioms.hpp"

#include "rewriter/evaluate/lists.hpp"

namespace tiezip {
namespace {

constexpr std::array kConstructors{Constructor::Tie, Constructor::Zip};
constexpr int kLargestLiteralLevel = 12;

// The axioms at one element type. p, q, u and v have the level n, and `longer` has n + 1.
class Axioms {
 public:
  Axioms(TermStore& store, Type element)
      : store_(store),
        x(store.variable("x", element)),
        y(store.variable("y", element)),
        p(list("p", element)),
        q(list("q", element)),
        u(list("u", element)),
        v(list("v", element)),
        longer(store.variable("r", Type::list(element, Level::of_variable(0, 1)))),
        shortest(store.variable("r", Type::list(element, Level::constant(0)))) {}

  std::vector<BuiltInRule> rules;

  void constructors() {
    add("L0", tie(one(x), one(y)), zip(one(x), one(y)), Role::Other);
    add("L0", zip(one(x), one(y)), tie(one(x), one(y)), Role::Other);
    add("L3", zip(tie(p, q), tie(u, v)), tie(zip(p, u), zip(q, v)), Role::Other);
    add("L3", tie(zip(p, u), zip(q, v)), zip(tie(p, q), tie(u, v)), Role::Other);
    for (const Constructor c : kConstructors)
      add("L1", store_.join(c, store_.half(c, 0, longer), store_.half(c, 1, longer)), longer, Role::Other);
    add("L1", one(store_.primitive(Kind::First, shortest)), shortest, Role::Other);
  }

  void half(Constructor c, std::size_t side) {
    add("half", store_.half(c, side, store_.join(c, p, q)), side == 0 ? p : q);
  }

  void inv() {
    const auto inv = [&](Term list) { return store_.primitive(Kind::Inv, list); };
    add("inv", inv(one(x)), one(x));
    add("inv", inv(tie(p, q)), zip(inv(p), inv(q)));
    add("inv", inv(zip(p, q)), tie(inv(p), inv(q)));
  }

  void end(Kind kind) {
    const auto end = [&](Term list) { return store_.primitive(kind, list); };
    const char* name = kind == Kind::First ? "first" : "last";
    add(name, end(one(x)), x);
    for (const Constructor c : kConstructors)
      add(name, end(store_.join(c, p, q)), end(kind == Kind::First ? p : q));
  }

  void fill(Type element) {
    const Term c = store_.variable("c", element);
    add("fill", store_.fill(c, shortest), one(c));
    for (const Constructor constructor : kConstructors) {
      const Term half = store_.fill(c, p);
      add("fill", store_.fill(c, longer), store_.join(constructor, half, half), Role::Expand);
    }
  }

  void len(Type atom) {
    const auto len = [&](Term list) { return store_.count(Kind::Len, list, atom); };
    const Term twice = times(store_.integer(2, atom), len(p));
    for (const Constructor c : kConstructors) add("len", len(store_.join(c, p, q)), twice);
    add("len", len(longer), twice);
  }

  void iota(Type atom) {
    const auto iota = [&](Term list) { return store_.count(Kind::Iota, list, atom); };
    const Term evens = times(store_.integer(2, atom), iota(p));
    add("iota", iota(longer), tie(iota(p), plus(iota(p), store_.count(Kind::Len, p, atom))), Role::Expand);
    add("iota", iota(longer), zip(evens, plus(evens, store_.integer(1, atom))), Role::Expand);
  }

  void roots() {
    const Term twiddles = store_.primitive(Kind::Twiddles, p);
    add("roots", store_.primitive(Kind::Roots, longer), tie(twiddles, store_.apply(Op::Negate, {twiddles})),
        Role::Expand);
  }

  // The lifted `term` over singletons, ties and zips.
  void scalars(Term term) {
    std::vector<Term> elements, singles, lefts, rights;
    for (const Term operand : term.operands()) {
      const std::string number = std::to_string(elements.size() + 1);
      const Term scalar = elements.emplace_back(store_.variable("x" + number, operand.type().element()));
      const bool is_list = operand.type().is_list();
      singles.push_back(is_list ? one(scalar) : scalar);
      lefts.push_back(is_list ? list("p" + number, scalar.type()) : scalar);
      rights.push_back(is_list ? list("q" + number, scalar.type()) : scalar);
    }
    add("scalars", store_.rebuild(term, singles), one(store_.rebuild(term, elements)));
    for (const Constructor c : kConstructors) {
      std::vector<Term> joins = lefts;
      for (std::size_t i = 0; i < joins.size(); ++i) {
        if (joins[i].type().is_list()) joins[i] = store_.join(c, lefts[i], rights[i]);
      }
      add("scalars", store_.rebuild(term, joins),
          store_.join(c, store_.rebuild(term, lefts), store_.rebuild(term, rights)));
    }
  }

 private:
  void add(const char* name, Term left, Term right, Role role = Role::Simplify) {
    rules.push_back({general_rule(name, left, right), Reason::Axiom, role});
  }
  Term list(const std::string& name, Type element) {
    return store_.variable(name, Type::list(element, Level::of_variable(0)));
  }
  Term one(Term scalar) { return store_.single(scalar); }
  Term tie(Term a, Term b) { return store_.join(Constructor::Tie, a, b); }
  Term zip(Term a, Term b) { return store_.join(Constructor::Zip, a, b); }
  Term plus(Term a, Term b) { return store_.apply(Op::Add, {a, b}); }
  Term times(Term a, Term b) { return store_.apply(Op::Multiply, {a, b}); }

  TermStore& store_;
  const Term x, y, p, q, u, v, longer, shortest;
};

Term compute_operator(TermStore& store, Term term) {
  if (term.is(Op::If)) {
    if (!term[0].is(Kind::Constant)) return {};
    return fill_to(store, term[term[0].value().as<bool>() ? 1 : 2], term.type());
  }
  std::vector<Type> types;
  std::vector<Value> values;
  for (const Term operand : term.operands()) {
    if (!operand.is(Kind::Constant)) return {};
    types.push_back(operand.type());
    values.push_back(operand.value());
  }
  return store.constant(apply(term.op(), types, values, term.type()), term.type());
}

}  // namespace

std::vector<BuiltInRule> axioms_for(TermStore& store, Term term) {
  if (term.operands().empty() || !term.operands().back().type().element().is_scalar()) return {};
  Axioms axioms(store, term.operands().back().type().element());
  const Type element = term.type().element();
  if (is_pointwise(term)) axioms.scalars(term);
  if (term.is(Kind::Join) || term.is(Kind::Single)) axioms.constructors();
  if (term.is(Kind::Half)) axioms.half(term.constructor(), term.index());
  if (term.is(Kind::Inv)) axioms.inv();
  if (term.is(Kind::First) || term.is(Kind::Last)) axioms.end(term.kind());
  if (term.is(Kind::Fill)) axioms.fill(element);
  // Floats round, so that they do not obey these.
  if (!element.is_in(kFloats)) {
    if (term.is(Kind::Len)) axioms.len(element);
    if (term.is(Kind::Iota)) axioms.iota(element);
    if (term.is(Kind::Roots)) axioms.roots();
  }
  return std::move(axioms.rules);
}

Term compute(TermStore& store, Term term) {
  switch (term.kind()) {
    case Kind::Apply: return compute_operator(store, term);
    case Kind::Field:
      return term[0].is(Kind::Tuple) ? fill_to(store, term[0][term.index()], term.type()) : Term();
    case Kind::Len:
      if (!term[0].level().is_constant()) return {};
      return store.integer(shift_left(Integer(1), term[0].level().offset), term.type());
    case Kind::Iota:
    case Kind::Roots:
    case Kind::Twiddles:
      if (!term.level().is_constant() || term.level().offset > kLargestLiteralLevel) return {};
      return store.constant(positions(term.kind(), term.level().offset, term.type().element()), term.type());
    default: return {};
  }
}

}  // namespace tiezip
