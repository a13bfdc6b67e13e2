#include "rewriter/specialise/draft.hpp"

#include <utility>

#include <fmt/core.h>

#include "rewriter/base/components.hpp"
#include "rewriter/specialise/descent.hpp"
#include "rewriter/specialise/level_solver.hpp"
#include "rewriter/specialise/misfit.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

void set_signature(Function& function, std::span<const Level> levels) {
  const auto next = [&](Level) { return std::exchange(levels, levels.subspan(1)).front(); };
  for (Type& parameter : function.parameters) parameter = map_levels(parameter, next);
  function.result = map_levels(function.result, next);
}

// Makes each term of the case again, now with its level. Adds the calls to `sites`.
Clause finish_case(TermStore& store, const Function& function, const DraftCase& draft,
                   const VariableLevels& levels, std::vector<CallSite>& sites) {
  Clause clause = draft.clause;
  std::vector<Term> roots = clause.patterns;
  roots.push_back(clause.body);
  for (const Binding& binding : clause.bindings) roots.push_back(binding.term);
  for (const Demand& demand : draft.demands) roots.push_back(demand.term);
  Substitution finished;
  for (const Term term : subterms(roots)) {
    std::vector<Term> operands;
    for (const Term operand : term.operands()) operands.push_back(finished.at(operand));
    const auto level = levels.find(term);
    finished[term] = level == levels.end()
                         ? store.rebuild(term, operands)
                         : store.variable(term.name(), Type::list(term.type().element(), level->second));
  }
  for (Term& pattern : clause.patterns) pattern = finished.at(pattern);
  clause.body = finished.at(clause.body);
  for (Binding& binding : clause.bindings) binding.term = finished.at(binding.term);
  for (const Demand& demand : draft.demands) {
    if (demand.term.is(Kind::Call))
      sites.push_back({&function, clause.patterns, finished.at(demand.term), demand.span});
  }
  return clause;
}

void finish_group(TermStore& store, std::span<const Draft* const> group, bool is_recursive) {
  for (const Draft* draft : group) {
    if (is_recursive && (draft->cases.front().level > 0 || !draft->cases.back().is_open))
      throw lacks_levels(*draft);
  }
  const std::vector<SolvedLevels> solved = solve_levels(group);
  for (std::size_t i = 0; i < group.size(); ++i) set_signature(*group[i]->function, solved[i].signature);
  std::vector<CallSite> sites;
  for (std::size_t i = 0; i < group.size(); ++i) {
    Function& function = *group[i]->function;
    function.is_recursive = is_recursive;
    for (std::size_t k = 0; k < group[i]->cases.size(); ++k) {
      Clause clause = finish_case(store, function, group[i]->cases[k], solved[i].cases[k], sites);
      (function.is_partial ? function.equation : function.clauses.emplace_back()) = std::move(clause);
    }
  }
  if (is_recursive) require_descent(sites);
}

}  // namespace

void finish(TermStore& store, std::span<const Draft* const> drafts) {
  std::unordered_map<const Function*, std::size_t> places;
  for (const Draft* draft : drafts) places.emplace(draft->function, places.size());
  std::vector<std::vector<std::size_t>> callees(drafts.size());
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    for (const DraftCase& each : drafts[i]->cases) {
      for (const Demand& demand : each.demands) {
        // A cycle through a partial function need not descend.
        if (!demand.term.is(Kind::Call) || demand.term.function().is_partial) continue;
        if (const auto place = places.find(&demand.term.function()); place != places.end())
          callees[i].push_back(place->second);
      }
    }
  }
  for (const auto& members : components_of(callees)) {
    std::vector<const Draft*> group;
    for (const std::size_t member : members) group.push_back(drafts[member]);
    finish_group(store, group, members.size() > 1 || std::ranges::count(callees[members[0]], members[0]) > 0);
  }
}

Error lacks_levels(const Draft& draft) {
  return {draft.span,
          fmt::format("`{}` is recursive, so its clauses must cover every level", draft.function->name),
          draft.cases.front().level > 0 ? "add a clause for [x]" : "add a clause for (p | q) or (p >< q)"};
}

bool collect_declared(const ast::TypeExpr* written, Type type,
                      std::vector<std::optional<ast::LevelExpr>>& levels) {
  using Form = ast::TypeExpr::Form;
  if (type.is_list()) {
    const bool agrees = written && written->form == Form::List;
    levels.push_back(agrees ? written->level : std::nullopt);
    return agrees;
  }
  if (written && written->form == Form::Tuple && type.is_tuple()) {
    bool agrees = true;
    for (std::size_t i = 0; i < type.parts().size(); ++i)
      agrees = collect_declared(&written->parts[i], type.parts()[i], levels) && agrees;
    return agrees;
  }
  levels.resize(levels.size() + levels_in({&type, 1}).size());
  return written && written->form == Form::Name && type.is_scalar();
}

}  // namespace tiezip
