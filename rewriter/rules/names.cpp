#include "rewriter/rules/names.hpp"

#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

template <class T>
bool intersect(const std::set<T>& a, const std::set<T>& b) {
  return std::ranges::any_of(a, [&](const T& item) { return b.contains(item); });
}

}  // namespace

void FreeNames::add(Term term) {
  for (const Term variable : variables_of(term)) {
    if (!is_blank(variable)) variables.insert(variable);
    for (const Type leaf : variable.type().leaves()) {
      if (!leaf.level().is_constant()) levels.insert(leaf.level().variable);
    }
  }
}

void FreeNames::add(const Rule& rule) {
  FreeNames inner = free_names(rule.left, rule.right);
  for (const Rule& premise : rule.premises) inner.add(premise);
  for (const Term variable : rule.variables) inner.add(variable);
  for (const Term variable : rule.variables) inner.variables.erase(variable);
  for (const int level : rule.levels) inner.levels.erase(level);
  variables.merge(inner.variables);
  levels.merge(inner.levels);
}

bool FreeNames::meets(const FreeNames& other) const {
  return intersect(variables, other.variables) || intersect(levels, other.levels);
}

FreeNames bound_names(const Rule& rule) {
  return {{rule.variables.begin(), rule.variables.end()}, {rule.levels.begin(), rule.levels.end()}};
}

Rule substitute(TermStore& store, const Rule& rule, const Bindings& bindings) {
  const FreeNames before = free_names(rule);
  Bindings inner;
  FreeNames after;
  for (const int level : before.levels) {
    inner.levels.emplace_back(level, bindings(Level::of_variable(level)));
    after.levels.insert(inner.levels.back().second.variable);
  }
  for (const Term variable : before.variables) {
    inner.terms.emplace_back(variable, instantiate(store, variable, bindings));
    after.add(inner.terms.back().second);
  }

  Rule result{.name = rule.name};
  for (const int level : rule.levels) {
    int fresh = level;
    while (!after.levels.insert(fresh).second) ++fresh;
    inner.levels.emplace_back(level, Level::of_variable(fresh));
    result.levels.push_back(fresh);
  }
  std::set<std::string> taken;
  for (const Term variable : after.variables) taken.insert(variable.name());
  for (const Term variable : rule.variables) {
    std::string name = variable.name();
    while (!taken.insert(name).second) name += '\'';
    result.variables.push_back(store.variable(name, map_levels(variable.type(), inner)));
    inner.terms.emplace_back(variable, result.variables.back());
  }
  for (const Rule& premise : rule.premises) result.premises.push_back(substitute(store, premise, inner));
  result.left = instantiate(store, rule.left, inner);
  result.right = instantiate(store, rule.right, inner);
  return result;
}

}  // namespace tiezip
