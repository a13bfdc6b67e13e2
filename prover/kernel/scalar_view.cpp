#include "prover/kernel/scalar_view.hpp"

#include "prover/kernel/kernel.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

class Viewer {
 public:
  explicit Viewer(TermStore& store) : store_(store) {}

  ScalarProblem problem;

  Term view(Term term) {
    if (const auto known = views_.find(term); known != views_.end()) return known->second;
    return views_[term] = look_at(term);
  }

  // The first or last element of a list, as a scalar over those of the lists in it.
  Term end_of(Kind kind, Term term) {
    if (term.type().is_scalar()) return view(term);
    if (term.is(Kind::Fill)) return view(term[0]);
    if (!is_pointwise(term)) return view(store_.primitive(kind, term));
    return map_operands(term, [&](Term operand) { return end_of(kind, operand); });
  }

 private:
  template <class Change>
  Term map_operands(Term term, Change change) {
    std::vector<Term> operands;
    std::ranges::transform(term.operands(), std::back_inserter(operands), change);
    return store_.rebuild(term, operands);
  }

  Term look_at(Term term) {
    if (term.is(Kind::Fill)) return view(term[0]);
    const bool is_scalar =
        term.type().is_scalar() && std::ranges::all_of(term.operands(), &Type::is_scalar, &Term::type);
    if (term.is(Kind::Variable) && term.name().starts_with('#'))
      throw Rejected("a variable's name starts with #");
    if (is_scalar || is_pointwise(term))
      return map_operands(term, [&](Term operand) { return view(operand); });
    const Term unknown =
        store_.variable("#" + std::to_string(problem.unknowns.size() + 1), term.type().element());
    problem.unknowns.emplace_back(unknown, term);
    if (unknown.type().is_in({Base::Int, Base::Rat})) bound(unknown, term);
    return unknown;
  }

  void bound(Term unknown, Term term) {
    const Type type = unknown.type();
    const auto at_most = [&](Term a, Term b) {
      problem.hypotheses.push_back({.left = store_.apply(Op::LessEqual, {a, b})});
    };
    const Term zero = store_.integer(0, type);
    if (term.is(Kind::Len)) at_most(store_.integer(1, type), unknown);
    const Term iota = term.is(Kind::First) || term.is(Kind::Last) ? term[0] : term;
    if (!iota.is(Kind::Iota)) return;
    const Term len = view(store_.count(Kind::Len, iota[0], type));
    const Term top = store_.apply(Op::Subtract, {len, store_.integer(1, type)});
    at_most(term.is(Kind::Last) ? top : zero, unknown);
    at_most(unknown, term.is(Kind::First) ? zero : top);
  }

  TermStore& store_;
  Substitution views_;
};

}  // namespace

bool has_scalar_view(const Rule& fact) {
  return fact.is_quantified() ? lifts(fact) : fact.premises.empty() && fact.left.type().element().is_scalar();
}

ScalarProblem scalar_view(TermStore& store, Term left, Term right, std::span<const Rule> facts) {
  if (!left.type().element().is_scalar()) throw Rejected("the solver cannot compare tuples of lists");
  Viewer viewer(store);
  const auto assume = [&](std::vector<Term> bound, Term a, Term b) {
    viewer.problem.hypotheses.push_back({.bound = std::move(bound), .left = a, .right = b});
  };
  viewer.problem.goal = {.left = viewer.view(left), .right = viewer.view(right)};
  for (const Rule& fact : facts) {
    if (!has_scalar_view(fact)) throw Rejected("the solver cannot use " + fact.name + " as it stands");
    const Term viewed = viewer.view(fact.left);
    assume(fact.variables, viewed, viewer.view(fact.right));
    if (!fact.left.type().is_list()) continue;
    for (const Kind kind : {Kind::First, Kind::Last}) {
      const Term end = viewer.end_of(kind, fact.left);
      assume({}, end, viewer.end_of(kind, fact.right));
    }
  }
  return std::move(viewer.problem);
}

}  // namespace tiezip
