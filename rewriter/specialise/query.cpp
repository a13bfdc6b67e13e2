#include "rewriter/specialise/query.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "rewriter/typing/defaults.hpp"

namespace tiezip {
namespace {

using ast::Expr;

void collect_literals(const Expr& expr, const Typing& typing, bool in_list, std::vector<Ty*>& listed,
                      std::vector<Ty*>& others) {
  if (expr.is(Expr::Form::Number)) (in_list ? listed : others).push_back(typing.uses.at(&expr).type);
  const bool parts_in_list =
      expr.is(Expr::Form::List) || (in_list && (expr.is(Expr::Form::Tuple) || expr.is_negated_number()));
  for (const Expr& part : expr.parts) collect_literals(part, typing, parts_in_list, listed, others);
}

Type elements_of(Type type) {
  if (type.is_scalar() || type.is_list()) return type.element();
  std::vector<Type> parts;
  std::ranges::transform(type.parts(), std::back_inserter(parts), elements_of);
  return Type::tuple(std::move(parts));
}

}  // namespace

Query::Query(const Spec& spec, const ast::Proposition& proposition, bool is_claim, const Given& given)
    : inference_(spec, *spec.typing, typing_), is_claim_(is_claim) {
  for (const auto& [name, type] : given.names)
    inference_.require(inference_.written({.name = name}), typing_.graph.of(type), proposition.span);
  root_ = check(proposition, true);
  if (given.result)
    inference_.require(root_.conclusions[0].type, typing_.graph.of(elements_of(*given.result)), root_.span);
  typing_.graph.settle_relations();
}

Query::Proposition Query::check(const ast::Proposition& proposition, bool is_root) {
  Proposition checked{.span = proposition.span};
  const std::size_t outer = inference_.local_count();
  for (const ast::Variable& variable : proposition.bound) {
    if (std::ranges::count(proposition.bound, variable.name, &ast::Variable::name) > 1) {
      throw Error(variable.span, fmt::format("`{}` is quantified twice", variable.name),
                  "rename one of them");
    }
    Ty* const type = typing_.graph.open({.function = is_root});
    if (variable.type) inference_.require(inference_.written(*variable.type), type, variable.type->span);
    inference_.push_local(variable.name, type);
    checked.bound.push_back(variables_.size());
    variables_.push_back({variable.name, variable.span, type, variable.type ? &*variable.type : nullptr,
                          is_root && !variable.type});
  }
  for (const ast::Proposition& premise : proposition.premises)
    checked.premises.push_back(check(premise, false));
  for (const ast::Sides& sides : proposition.conclusions) {
    Ty* const type = inference_.infer(sides[0]);
    if (sides.size() == 2) inference_.require(inference_.infer(sides[1]), type, sides[1].span);
    if (sides.size() == 1 && is_claim_) inference_.require(type, typing_.graph.of(Base::Bool), sides[0].span);
    checked.conclusions.push_back({&sides, type});
  }
  inference_.pop_locals(outer);
  return checked;
}

// The elements are those of the variables, else of the lists that are written out, else of the result, else
// any.
bool Query::prefer_element(Type element) {
  std::array<std::vector<Ty*>, 4> candidates;
  for (const Variable& variable : variables_)
    std::ranges::copy(spine_of(variable.type), std::back_inserter(candidates[0]));
  for (const Conclusion& conclusion : root_.conclusions) {
    std::vector<Ty*> spine = spine_of(conclusion.type);
    candidates[2].push_back(spine.back());
    candidates[0].insert(candidates[0].end(), spine.begin(), spine.end() - 1);
    for (const Expr& side : *conclusion.sides)
      collect_literals(side, typing_, false, candidates[1], candidates[3]);
  }
  return std::ranges::any_of(
      candidates, [&](const std::vector<Ty*>& types) { return prefer(typing_.graph, types, element); });
}

void Query::settle(Purpose purpose) {
  add_inputs(root_, true);
  std::vector<Ty*> types;
  for (const Variable& variable : variables_) types.push_back(variable.type);
  types.insert(types.end(), typing_.used_types.begin(), typing_.used_types.end());
  choose_defaults(typing_.graph, types, purpose);
}

void Query::add_inputs(Proposition& proposition, bool is_root) {
  for (Conclusion& conclusion : proposition.conclusions) {
    const Expr& left = conclusion.sides->front();
    const std::vector<Ty*> spine = spine_of(conclusion.type);
    for (std::size_t i = 0; i + 1 < spine.size(); ++i) {
      if (!is_root) inference_.require(spine[i], typing_.graph.open(), left.span);
      conclusion.inputs.push_back(variables_.size());
      variables_.push_back(
          {.name = input_name(left, i), .span = left.span, .type = spine[i], .is_input = true});
    }
  }
  for (Proposition& premise : proposition.premises) add_inputs(premise, false);
}

// Outside a claim, the name that the definition's last clause has for that parameter, if any.
std::string Query::input_name(const Expr& function, std::size_t index) const {
  const bool is_applied = function.is(Expr::Form::Application);
  const auto use = typing_.uses.find(is_applied ? function.parts.data() : &function);
  if (is_claim_ || use == typing_.uses.end() || !use->second.definition) return "input";
  const std::vector<Expr>& patterns = use->second.definition->definition->clauses.back().patterns;
  if (is_applied) index += function.parts.size() - 1;
  return index < patterns.size() && patterns[index].is(Expr::Form::Name) ? patterns[index].name : "input";
}

}  // namespace tiezip
