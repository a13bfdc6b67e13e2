#include "rewriter/typing/inference.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "rewriter/syntax/habits.hpp"
#include "rewriter/typing/builtin_types.hpp"
#include "rewriter/typing/unknown_name.hpp"

namespace tiezip {
namespace {

using ast::Expr;
using ast::TypeExpr;

// As a type variable it would quietly mean any type.
bool looks_like_a_type(const std::string& name) {
  constexpr std::array<std::string_view, 9> kForeign = {"float", "double",  "real", "integer", "rational",
                                                        "nat",   "boolean", "mod",  "modP"};
  if (name.size() < 3 || name.starts_with('#')) return false;
  return std::isupper(static_cast<unsigned char>(name[0])) ||
         std::isdigit(static_cast<unsigned char>(name.back())) || std::ranges::count(kForeign, name) > 0;
}

bool has_list(const TypeExpr& type) {
  return type.form == TypeExpr::Form::List || std::ranges::any_of(type.parts, has_list);
}

// Gives an Error that has no place the one where its cause stands.
template <class Work>
auto located(const Span& span, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(span, error.what(), error.remedy());
  }
}

}  // namespace

std::span<const ast::Definition* const> definitions_named(const Spec& spec, std::string_view name) {
  if (const auto found = spec.scope.find(name); found != spec.scope.end()) return found->second;
  if (name.starts_with(kBuiltinPrefix)) name.remove_prefix(kBuiltinPrefix.size());
  // The prelude's variants, such as HDF_zip, are not for users to name.
  if (spec.prelude && name.find('_') == std::string_view::npos) return definitions_named(*spec.prelude, name);
  return {};
}

void for_each_name(const Expr& expr, const std::function<void(const Expr&)>& visit) {
  if (expr.is(Expr::Form::Name)) visit(expr);
  for (const Expr& part : expr.parts) for_each_name(part, visit);
}

Error unknown_type(const Span& span) {
  const std::string ours = type_for_foreign_name(span.text());
  return {
      span, fmt::format("there is no element type `{}`", span.text()),
      fmt::format("{}the types are bool, int, rat, i8 to i64, u8 to u64, f32, f64, c64, c128, complex, modP "
                  "for a prime P, and tuples of them",
                  ours.empty() ? "" : "write `" + ours + "`; ")};
}

Use instantiate(TypeGraph& graph, const TypedDefinition& definition, const Span& span) {
  std::unordered_map<Ty*, Ty*> copies;
  Use use{.type = graph.copy(definition.type, copies), .definition = &definition};
  for (Ty* parameter : definition.group->parameters)
    use.type_arguments.push_back(graph.copy(parameter, copies));
  for (const RealOf& relation : definition.group->relations) {
    graph.relate({graph.copy(relation.whole, copies), graph.copy(relation.real, copies), span});
  }
  return use;
}

void Inference::push_local(const std::string& name, Ty* type) {
  locals_[name].emplace_back(type, order_.size());
  order_.push_back(name);
}

void Inference::pop_locals(std::size_t remaining) {
  for (; order_.size() > remaining; order_.pop_back()) {
    const auto local = locals_.find(order_.back());
    local->second.pop_back();
    if (local->second.empty()) locals_.erase(local);
  }
}

void Inference::require(Ty* found, Ty* expected, const Span& span) {
  if (typing_.graph.unify(expected, found, span)) return;
  const std::vector<Ty*> in_found = open_types({&found, 1});
  const std::vector<Ty*> in_expected = open_types({&expected, 1});
  const bool found_function = resolve(found)->form == Ty::Form::Arrow;
  const bool expected_function = resolve(expected)->form == Ty::Form::Arrow;
  std::string remedy = "nothing converts silently; a type's name converts, as in f64 x";
  if (std::ranges::count(in_found, resolve(expected)) + std::ranges::count(in_expected, resolve(found)) > 0) {
    remedy = "a type cannot contain itself; a recursive call must keep the element type";
  } else if (found_function && !expected_function) {
    remedy =
        "give it all its arguments, with parentheses as in f (g x) and f (-1); no function is stored in a "
        "list or a tuple";
  } else if (expected_function) {
    remedy = "check the number and the order of the arguments";
    if (!found_function) remedy += "; there is no indexing, so p[0] would call p";
  } else if ((resolve(found)->form == Ty::Form::Tuple) != (resolve(expected)->form == Ty::Form::Tuple)) {
    remedy = "`f x y` has two arguments, and `f (x, y)` has one, which is a tuple";
  }
  throw Error(span,
              fmt::format("type mismatch: expected {}, but this is {}", describe(expected), describe(found)),
              remedy);
}

Ty* Inference::use(const Expr& expr, Use use) {
  typing_.used_types.push_back(use.type);
  std::ranges::copy(use.type_arguments, std::back_inserter(typing_.used_types));
  return (typing_.uses[&expr] = std::move(use)).type;
}

Ty* Inference::use_builtin(const Expr& expr, const Builtin& builtin) {
  uses_lists_ = uses_lists_ || builtin.works_on_lists();
  return use(expr, {.type = type_of(typing_.graph, builtin, expr.span), .builtin = builtin});
}

Ty* Inference::use_definition(const Expr& expr, const TypedDefinition& definition) {
  uses_lists_ = uses_lists_ || definition.group->uses_lists;
  if (definition.group->is_complete) return use(expr, instantiate(typing_.graph, definition, expr.span));
  return use(expr, {.type = definition.type, .definition = &definition});
}

Ty* Inference::infer(const Expr& expr) {
  TypeGraph& graph = typing_.graph;
  switch (expr.form) {
    case Expr::Form::Name: return infer_name(expr);
    case Expr::Form::Wildcard:
      throw Error(expr.span, "`_` stands only in a pattern", "give the value a name");
    case Expr::Form::Number: return use(expr, {type_of(graph, expr.number)});
    case Expr::Form::Boolean: return use(expr, {graph.of(Base::Bool)});
    case Expr::Form::Operator: return use_builtin(expr, {.op = expr.op});
    case Expr::Form::Constructor:
      return use_builtin(expr, {.form = Builtin::Form::Constructor, .constructor = expr.constructor});
    case Expr::Form::Composition: return use_builtin(expr, {.form = Builtin::Form::Composition});
    case Expr::Form::Application: return infer_application(expr);
    case Expr::Form::Tuple: {
      std::vector<Ty*> parts;
      for (const Expr& part : expr.parts) require(infer(part), parts.emplace_back(graph.open()), part.span);
      return graph.tuple(std::move(parts));
    }
    case Expr::Form::List: break;
  }
  uses_lists_ = true;
  Ty* const element = graph.open();
  for (const Expr& item : expr.parts) require(infer(item), element, item.span);
  return element;
}

Ty* Inference::infer_name(const Expr& expr) {
  if (const auto local = locals_.find(expr.name); local != locals_.end()) return local->second.back().first;
  const auto definitions = definitions_named(spec_, expr.name);
  if (definitions.size() > 1) {
    throw Error(expr.span,
                fmt::format("`{}` is ambiguous: both {} and {} define it", expr.name,
                            definitions[0]->span.source->name(), definitions[1]->span.source->name()),
                "drop one of the imports, or define it in this file");
  }
  if (!definitions.empty()) return use_definition(expr, *known_.definitions.at(definitions[0]));
  if (const auto builtin = located(expr.span, [&] { return find_builtin(expr.name); }))
    return use_builtin(expr, *builtin);
  std::vector<std::string_view> locals;
  for (const auto& [name, meanings] : locals_) locals.emplace_back(name);
  refuse_unknown_name(expr, spec_, locals);
}

Ty* Inference::infer_application(const Expr& expr) {
  TypeGraph& graph = typing_.graph;
  Ty* type = infer(expr.parts[0]);
  for (std::size_t i = 1; i < expr.parts.size(); ++i) {
    const Expr& argument = expr.parts[i];
    Ty* const parameter = graph.open(Allowed::anything());
    Ty* const result = graph.open(Allowed::anything());
    if (!graph.unify(type, graph.function({parameter, result}), argument.span)) {
      const std::string_view head = expr.parts[0].span.text().substr(0, 60);
      throw Error(argument.span,
                  i == 1 ? fmt::format("`{}` is no function, but it is given an argument", head)
                         : fmt::format("`{}` is given {} arguments, but takes {}", head,
                                       expr.parts.size() - 1, i - 1),
                  "look for a missing operator, comma or pair of parentheses");
    }
    require(infer(argument), parameter, argument.span);
    type = result;
  }
  return type;
}

Ty* Inference::infer_pattern(const Expr& pattern, std::size_t first_sibling) {
  if (pattern.is(Expr::Form::Wildcard)) return typing_.graph.open(Allowed::anything());
  if (pattern.is(Expr::Form::Name)) {
    if (const auto twin = locals_.find(pattern.name);
        twin != locals_.end() && twin->second.back().second >= first_sibling) {
      throw Error(pattern.span, fmt::format("`{}` stands twice in these patterns", pattern.name),
                  "use two names, and compare them with `==`");
    }
    push_local(pattern.name, typing_.graph.open(Allowed::anything()));
    return locals_[pattern.name].back().first;
  }
  const bool is_join = pattern.applies(Expr::Form::Constructor);
  const bool is_tuple = pattern.is(Expr::Form::Tuple);
  if (!is_join && !is_tuple && !pattern.is(Expr::Form::List)) return infer(pattern);
  uses_lists_ = uses_lists_ || !is_tuple;
  std::vector<Ty*> parts;
  for (const Expr& part : std::span(pattern.parts).subspan(is_join ? 1 : 0)) {
    if (is_tuple || parts.empty()) parts.push_back(typing_.graph.open());
    require(infer_pattern(part, first_sibling), parts.back(), part.span);
  }
  return is_tuple ? typing_.graph.tuple(std::move(parts)) : parts[0];
}

void Inference::check(const ast::Clause& clause, Ty* function) {
  TypeGraph& graph = typing_.graph;
  const std::size_t outer = local_count();
  for (const Expr& pattern : clause.patterns) {
    Ty* const parameter = graph.open(Allowed::anything());
    Ty* const result = graph.open(Allowed::anything());
    if (!graph.unify(function, graph.function({parameter, result}), pattern.span)) {
      throw Error(pattern.span, "this parameter is one more than the function's type has",
                  "make the signature and the calls agree with the clauses");
    }
    require(infer_pattern(pattern, outer), parameter, pattern.span);
    function = result;
  }
  for (const ast::Binding& binding : clause.bindings) {
    Ty* const value = infer(binding.value);
    require(value, infer_pattern(binding.pattern, local_count()), binding.value.span);
  }
  require(infer(clause.body), function, clause.body.span);
  pop_locals(outer);
}

Ty* Inference::written(const TypeExpr& type) {
  TypeGraph& graph = typing_.graph;
  if (type.form == TypeExpr::Form::Function)
    return graph.function({written(type.parts[0]), written(type.parts[1])});
  if (type.form == TypeExpr::Form::Name) {
    if (const auto atom = located(type.span, [&] { return Type::named(type.name); })) return graph.of(*atom);
    if (looks_like_a_type(type.name)) throw unknown_type(type.span);
    Ty*& variable = type_variables_[type.name];
    return variable ? variable : variable = graph.open(Allowed::anything());
  }
  std::vector<Ty*> parts;
  for (const TypeExpr& part : type.parts) require(written(part), parts.emplace_back(graph.open()), part.span);
  if (type.form == TypeExpr::Form::Tuple) return graph.tuple(std::move(parts));
  if (has_list(type.parts[0]))
    throw Error(type.span, "a list holds scalars only",
                "use a tuple of lists; [[a]] is reserved for matrices");
  uses_lists_ = true;
  return parts[0];
}

}  // namespace tiezip
