#include "workspace/repl/names.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "rewriter/typing/inference.hpp"

namespace tiezip::repl {
namespace {

using ast::Expr;
using Bound = std::set<std::string>;

void visit_free(const Expr& expr, const Bound& bound, const NameVisitor& visit, bool is_function = false) {
  if (expr.is(Expr::Form::Name) && !bound.contains(expr.name)) visit(expr, is_function);
  for (const Expr& part : expr.parts) {
    visit_free(part, bound, visit,
               expr.applies(Expr::Form::Composition) ||
                   (expr.is(Expr::Form::Application) && &part == expr.parts.data()));
  }
}

void visit_free(const ast::Proposition& proposition, Bound bound, const NameVisitor& visit) {
  for (const ast::Variable& variable : proposition.bound) bound.insert(variable.name);
  for (const ast::Proposition& premise : proposition.premises) visit_free(premise, bound, visit);
  for (const ast::Sides& sides : proposition.conclusions) {
    for (const Expr& side : sides) visit_free(side, bound, visit);
  }
}

void visit_free(const ast::Clause& clause, const NameVisitor& visit) {
  Bound bound;
  const auto bind = [&](const Expr& name) { bound.insert(name.name); };
  for (const Expr& pattern : clause.patterns) for_each_name(pattern, bind);
  for (const ast::Binding& binding : clause.bindings) {
    visit_free(binding.value, bound, visit);
    for_each_name(binding.pattern, bind);
  }
  visit_free(clause.body, bound, visit);
}

struct Mention {
  std::string name;
  const Spec* home;
};

std::string hiding(const Mention& mention, const ast::Definition& hider) {
  const auto hidden = definitions_named(*mention.home, mention.name);
  const std::string which = hidden.empty()
                                ? fmt::format("the built-in `{}`", mention.name)
                                : fmt::format("the `{}` of {}", mention.name, hidden[0]->span.source->name());
  return fmt::format("it rests on {}, which the one at {}:{} hides", which, hider.span.source->name(),
                     hider.span.line());
}

}  // namespace

void for_each_free_name(const ast::Proposition& proposition, const NameVisitor& visit) {
  visit_free(proposition, {}, visit);
}

std::optional<std::string> hidden_ground(const Spec& prompt, const Spec& home, const std::string& name,
                                         bool is_claim) {
  std::vector<Mention> mentions;
  const auto collect_for = [&](const Spec* spec) {
    return
        [&mentions, spec](const Expr& each, bool /*is_function*/) { mentions.push_back({each.name, spec}); };
  };
  if (is_claim) {
    for_each_free_name(std::ranges::find(home.file.claims, name, &ast::Claim::name)->proposition,
                       collect_for(&home));
  } else {
    mentions.push_back({name, &home});
  }
  const std::size_t direct = mentions.size();
  std::map<const Source*, const Spec*> homes;
  for (const Spec* each : prompt.closure()) homes[each->source.get()] = each;
  std::set<const ast::Definition*> seen;
  for (std::size_t i = 0; i < mentions.size(); ++i) {
    const auto there = definitions_named(*mentions[i].home, mentions[i].name);
    const auto here = definitions_named(prompt, mentions[i].name);
    const bool differs = !here.empty() && (there.empty() || std::ranges::count(here, there[0]) == 0);
    if (differs && (i < direct || here[0]->span.source == prompt.source.get()))
      return hiding(mentions[i], *here[0]);
    if (there.empty() || !homes.contains(there[0]->span.source) || !seen.insert(there[0]).second) continue;
    for (const ast::Clause& clause : there[0]->clauses)
      visit_free(clause, collect_for(homes[there[0]->span.source]));
  }
  return std::nullopt;
}

}  // namespace tiezip::repl
