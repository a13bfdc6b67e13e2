#include "prover/blocks/splits.hpp"

#include <fmt/core.h>

namespace tiezip {
namespace {

using ast::Expr;

std::string part_name(const Task& task, Term variable, std::size_t index) {
  std::string name = variable.name() + std::to_string(index);
  while (std::ranges::count(task.goal().variables, name, &Term::name) > 0) name += '\'';
  return name;
}

void split(Task& task, Term variable, const Expr& pattern) {
  const bool is_join = pattern.applies(Expr::Form::Constructor) && pattern.parts.size() == 3;
  const Type type = variable.type();
  const bool is_single = pattern.is(Expr::Form::List) && pattern.parts.size() == 1;
  const bool fits =
      type.is_list() ? (type.level().offset > 0 ? is_join : is_single) : pattern.is(Expr::Form::Tuple);
  if (!fits) {
    task.fail(pattern.span, fmt::format("`{}`, of the type {}, cannot be written `{}`", variable.name(),
                                        type.to_string(), pattern.span.text()));
  }
  const std::span<const Expr> parts = std::span(pattern.parts).subspan(is_join ? 1 : 0);
  std::vector<std::string> names;
  for (const Expr& part : parts)
    names.push_back(part.is(Expr::Form::Name) ? part.name : part_name(task, variable, names.size()));
  task.advance(inference::Split{variable, pattern.parts[0].constructor, names});
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i].is(Expr::Form::Name)) split(task, task.variable({names[i], pattern.span}), parts[i]);
  }
}

}  // namespace

void split_unnamed(Task& task, const ast::Word& name, Constructor constructor) {
  const Term list = task.variable(name);
  std::vector<std::string> names{part_name(task, list, 0)};
  if (list.level().offset > 0) names.push_back(part_name(task, list, 1));
  task.advance(inference::Split{list, constructor, names});
}

void split_as_written(Task& task, std::span<const ast::Setting> settings) {
  for (const auto& [name, pattern] : settings) split(task, task.variable(name), pattern);
}

}  // namespace tiezip
