#include "rewriter/typing/definitions.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "rewriter/base/components.hpp"
#include "rewriter/typing/defaults.hpp"
#include "rewriter/typing/inference.hpp"

namespace tiezip {
namespace {

// The places in the file of the definitions that this one names.
std::vector<std::size_t> callees_of(const Spec& spec, const ast::Definition& definition) {
  std::vector<std::size_t> callees;
  for (const ast::Clause& clause : definition.clauses) {
    std::set<std::string_view> locals;
    const auto bind = [&](const ast::Expr& name) { locals.insert(name.name); };
    const auto use = [&](const ast::Expr& name) {
      const auto meanings = definitions_named(spec, name.name);
      if (!locals.contains(name.name) && !meanings.empty() && meanings[0]->span.source == spec.source.get()) {
        callees.push_back(meanings[0] - spec.file.definitions.data());
      }
    };
    for (const ast::Expr& pattern : clause.patterns) for_each_name(pattern, bind);
    for (const ast::Binding& binding : clause.bindings) {
      for_each_name(binding.value, use);
      for_each_name(binding.pattern, bind);
    }
    for_each_name(clause.body, use);
  }
  return callees;
}

// A type variable may be held to numbers, which a signature has no way to say, but not to one type.
void require_as_general(const ast::Definition& definition, const std::map<std::string, Ty*>& variables) {
  std::map<Ty*, std::string> names;
  for (const auto& [name, variable] : variables) {
    Ty* const type = resolve(variable);
    const auto [twin, is_distinct] = names.try_emplace(type, name);
    if (is_distinct && type->form == Ty::Form::Open && type->allowed.bases != Base::Bool) continue;
    throw Error(definition.signature->span,
                fmt::format("the signature of `{}` leaves `{}` open, but the clauses need it to be {}",
                            definition.name, name, is_distinct ? describe(type) : "`" + twin->second + "`"),
                "write that type in the signature");
  }
}

// Types that the definitions' own types neither hold nor determine get their defaults; the rest are
// parameters.
void generalise(Typing& typing, Group& group, std::vector<Ty*> types, std::size_t first_use) {
  TypeGraph& graph = typing.graph;
  graph.settle_relations();
  std::vector<Ty*> kept = open_types(types);
  for (std::size_t before = 0; before != kept.size();) {
    before = kept.size();
    for (const RealOf& relation : graph.relations()) {
      if (std::ranges::count(kept, resolve(relation.whole)) +
              std::ranges::count(kept, resolve(relation.real)) ==
          0)
        continue;
      types.insert(types.end(), {relation.whole, relation.real});
    }
    kept = open_types(types);
  }
  std::vector<Ty*> inner = open_types(std::span(typing.used_types).subspan(first_use));
  std::erase_if(inner, [&](Ty* type) { return std::ranges::count(kept, type) > 0; });
  choose_defaults(graph, inner, Purpose::Running);
  group.parameters = open_types(types);
  group.relations = std::exchange(graph.relations(), {});
  group.is_complete = true;
}

void type_group(const Spec& spec, Typing& typing, const std::vector<std::size_t>& places) {
  Group& group = typing.groups.emplace_back();
  const std::size_t first_use = typing.used_types.size();
  std::deque<Inference> inferences;
  std::vector<Ty*> types;
  for (const std::size_t place : places) {
    const ast::Definition& definition = spec.file.definitions[place];
    Inference& inference = inferences.emplace_back(spec, typing, typing);
    types.push_back(definition.signature ? inference.written(*definition.signature)
                                         : typing.graph.open(Allowed::anything()));
    typing.definitions[&definition] =
        &typing.in_order.emplace_back(TypedDefinition{&definition, &typing, &group, types.back()});
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    for (const ast::Clause& clause : spec.file.definitions[places[i]].clauses)
      inferences[i].check(clause, types[i]);
    group.uses_lists = group.uses_lists || inferences[i].uses_lists();
  }
  generalise(typing, group, types, first_use);
  for (std::size_t i = 0; i < places.size(); ++i)
    require_as_general(spec.file.definitions[places[i]], inferences[i].type_variables());
}

}  // namespace

std::shared_ptr<const Typing> type_definitions(const Spec& spec) {
  auto typing = std::make_shared<Typing>();
  if (spec.prelude) typing->definitions = spec.prelude->typing->definitions;
  for (const auto& import : spec.imports)
    typing->definitions.insert(import->typing->definitions.begin(), import->typing->definitions.end());
  std::vector<std::vector<std::size_t>> callees;
  for (const ast::Definition& definition : spec.file.definitions)
    callees.push_back(callees_of(spec, definition));
  for (const auto& places : components_of(callees)) type_group(spec, *typing, places);
  return typing;
}

}  // namespace tiezip
