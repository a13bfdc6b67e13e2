#include "rewriter/templates/family.hpp"

#include "rewriter/base/components.hpp"
#include "rewriter/templates/local.hpp"

namespace tiezip {
namespace {

class Definer {
 public:
  Definer(TermStore& store, const Family& family) : store_(store), family_(family) {
    for (const Member& member : family.members)
      functions_.push_back(&store.add_function(declaration_of(member)));
    for (std::size_t i = 0; i < functions_.size(); ++i)
      functions_[i]->clauses = clauses_of(family.members[i]);
    const auto callees = callees_in(family);
    for (const auto& cycle : components_of(callees)) {
      for (const std::size_t i : cycle)
        functions_[i]->is_recursive = cycle.size() > 1 || std::ranges::count(callees[i], i) > 0;
    }
  }

  Term call(const FamilyCall& callee, Term list) const {
    if (callee.form == FamilyCall::Form::Id) return list;
    if (callee.form == FamilyCall::Form::Inv) return store_.primitive(Kind::Inv, list);
    return store_.call(*functions_[callee.member], after_scalars(list));
  }

 private:
  std::vector<Term> after_scalars(Term list) const {
    std::vector<Term> all = family_.scalars;
    all.push_back(list);
    return all;
  }

  Function declaration_of(const Member& member) const {
    const Term list = member.g.parameters[0];
    Function function{.name = member.name,
                      .spelling = {.form = Spelling::Form::Application, .parts = {{.text = member.name}}},
                      .result = Type::list(family_.output, list.level())};
    for (const Term parameter : after_scalars(list)) {
      function.parameters.push_back(parameter.type());
      function.spelling.parts.push_back({.form = Spelling::Form::Hole});
    }
    return function;
  }

  std::vector<Clause> clauses_of(const Member& member) const {
    const Term p = member.g.parameters[0];
    const Term q = member.g.parameters[1];
    std::string name = "x";
    while (std::ranges::count(family_.scalars, name, &Term::name) > 0) name += '\'';
    const Term singleton = store_.single(store_.variable(name, p.type().element()));
    const Term base = element_term(store_, member.t.body, [&](Term) { return singleton[0]; });
    const Term v = call(member.f0, apply_adjuster(store_, member.g, {p, q}));
    const Term w = call(member.f1, apply_adjuster(store_, member.h, {p, q}));
    const Term low = apply_adjuster(store_, member.k, {v, w});
    return {{after_scalars(singleton), store_.single(base)},
            {after_scalars(store_.join(member.split, p, q)),
             store_.join(member.join, low, apply_adjuster(store_, member.j, {v, w})),
             {{"v", v}, {"w", w}}}};
  }

  TermStore& store_;
  const Family& family_;
  std::vector<Function*> functions_;
};

}  // namespace

std::vector<std::vector<std::size_t>> callees_in(const Family& family) {
  std::vector<std::vector<std::size_t>> all;
  for (const Member& member : family.members) {
    std::vector<std::size_t>& callees = all.emplace_back();
    for (const FamilyCall& callee : {member.f0, member.f1}) {
      if (callee.form == FamilyCall::Form::Member) callees.push_back(callee.member);
    }
  }
  return all;
}

std::optional<int> order_of(const Family& family) {
  const auto callees = callees_in(family);
  std::vector<int> orders(callees.size());
  for (const auto& cycle : components_of(callees)) {
    if (cycle.size() > 1) return std::nullopt;
    int highest = 0;
    for (const std::size_t callee : callees[cycle[0]]) highest = std::max(highest, orders[callee]);
    orders[cycle[0]] = highest + 1;
  }
  return family.root.form == FamilyCall::Form::Member ? orders[family.root.member] : 0;
}

Term apply_family(TermStore& store, const Family& family, Term list) {
  return Definer(store, family).call(family.root, list);
}

}  // namespace tiezip
