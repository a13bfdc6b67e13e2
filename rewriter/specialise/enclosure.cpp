#include "rewriter/specialise/enclosure.hpp"

#include <set>

#include <fmt/core.h>

#include "rewriter/terms/traversal.hpp"
#include "rewriter/typing/inference.hpp"

namespace tiezip {
namespace {

using ast::TypeExpr;

std::set<std::string> free_in(const ast::Proposition& proposition) {
  std::set<std::string> names;
  for (const ast::Proposition& premise : proposition.premises) names.merge(free_in(premise));
  for (const ast::Sides& sides : proposition.conclusions) {
    for (const ast::Expr& side : sides)
      for_each_name(side, [&](const ast::Expr& name) { names.insert(name.name); });
  }
  for (const ast::Variable& variable : proposition.bound) names.erase(variable.name);
  return names;
}

void replace_terms(Proposition& proposition, const Replacer& replace) {
  for (Term& variable : proposition.bound) variable = replace(variable);
  for (Proposition& premise : proposition.premises) replace_terms(premise, replace);
  proposition.left = replace(proposition.left);
  if (proposition.right) proposition.right = replace(proposition.right);
}

// The variables of hypotheses were given distinct names, but a proof knows them by the written ones.
void note_written_names(std::span<const ast::Proposition> written, std::span<const Proposition> made,
                        std::map<std::string, std::string>& names) {
  for (const ast::Proposition& hypothesis : written) {
    const Proposition& first = made.front();
    for (std::size_t i = 0; first.bound.size() == hypothesis.bound.size() && i < first.bound.size(); ++i)
      names[first.bound[i].name()] = hypothesis.bound[i].name;
    note_written_names(hypothesis.premises, first.premises, names);
    made = made.subspan(hypothesis.conclusions.size());
  }
}

}  // namespace

Enclosure::Enclosure(ast::Proposition proposition, const Context& context)
    : context_(context), closed_(std::move(proposition)) {
  for (const Type type : context.types) name_abstract_types(type);
  resolve_levels(closed_);
  const std::set<std::string> used = free_in(closed_);
  std::vector<ast::Variable> fixed;
  // One that is not used is still there for its level, under a name that no one can write.
  for (const Term variable : context.variables) {
    const char* mark = used.contains(variable.name()) ? "" : "#";
    fixed.push_back({mark + variable.name(), closed_.span, annotation(variable.type())});
  }
  for (const Function* function : context.functions) {
    const bool is_hidden = std::ranges::count(fixed, function->name, &ast::Variable::name) > 0;
    if (is_hidden || !used.contains(function->name)) continue;
    TypeExpr type = annotation(function->result);
    for (std::size_t i = function->parameters.size(); i-- > 0;)
      type = {TypeExpr::Form::Function, closed_.span, {}, {}, {annotation(function->parameters[i]), type}};
    fixed.push_back({function->name, closed_.span, type});
  }
  closed_.bound.insert(closed_.bound.begin(), fixed.begin(), fixed.end());
}

void Enclosure::name_abstract_types(Type type) {
  if (type.base() == Base::Abstract) type_names_.emplace(type.element().to_string(), type.element());
  for (const Type part : type.parts()) name_abstract_types(part);
}

TypeExpr Enclosure::annotation(Type type) {
  if (type.is_list())
    return {TypeExpr::Form::List, closed_.span, {}, annotation(type.level()), {annotation(type.element())}};
  const std::string name = "#" + type.to_string();
  type_names_.emplace(name, type);
  return {.span = closed_.span, .name = name};
}

ast::LevelExpr Enclosure::annotation(Level level) const {
  if (level.is_constant()) return {"", level.offset};
  const auto list = std::ranges::find(context_.variables, level.variable,
                                      [](Term variable) { return variable.level().variable; });
  return {"of " + list->name(), level.offset};
}

void Enclosure::resolve_levels(TypeExpr& type) const {
  for (TypeExpr& part : type.parts) resolve_levels(part);
  if (!type.level) return;
  const auto list = std::ranges::find(context_.variables, type.level->variable, &Term::name);
  if (list == context_.variables.end() || !list->type().is_list()) return;
  type.level = annotation(list->level().plus(type.level->offset));
  if (type.level->offset < 0) throw Error(type.span, "this level may be below 0");
}

void Enclosure::resolve_levels(ast::Proposition& proposition) const {
  for (ast::Proposition& premise : proposition.premises) resolve_levels(premise);
  for (ast::Variable& variable : proposition.bound) {
    if (variable.type) resolve_levels(*variable.type);
  }
}

Statement Enclosure::opened(TermStore& store, Statement statement) const {
  Substitution fixed;
  std::map<int, int> levels;
  int unused_level = 0;
  for (const Term variable : context_.variables) {
    const Term copy = statement.variables[fixed.size()];
    if (copy.level().offset != variable.level().offset) {
      throw Error(
          closed_.span, fmt::format("`{}` may be too short for this", variable.name()),
          fmt::format("tell the levels apart first, by `induct {0}` or `cases {0}`", variable.name()));
    }
    fixed[copy] = variable;
    levels[copy.level().variable] = variable.level().variable;
    unused_level = std::max(unused_level, variable.level().variable + 1);
  }
  const auto level_for = [&](Level level) {
    if (level.is_constant()) return level;
    if (!levels.contains(level.variable)) levels[level.variable] = unused_level++;
    return Level::of_variable(levels[level.variable], level.offset);
  };
  std::map<std::string, std::string> names;
  note_written_names(closed_.premises, statement.hypotheses, names);
  const Replacer replace_variable = [&](Term term) {
    if (!term.is(Kind::Variable)) return Term();
    if (fixed.contains(term)) return fixed[term];
    return store.variable(names.try_emplace(term.name(), term.name()).first->second,
                          map_levels(term.type(), level_for));
  };
  const Replacer replace = [&](Term term) { return transform(store, term, replace_variable); };
  statement.variables.erase(statement.variables.begin(), statement.variables.begin() + std::ssize(fixed));
  for (Term& variable : statement.variables) variable = replace(variable);
  for (Proposition& hypothesis : statement.hypotheses) replace_terms(hypothesis, replace);
  for (Proposition& goal : statement.goals) replace_terms(goal, replace);
  return statement;
}

}  // namespace tiezip
