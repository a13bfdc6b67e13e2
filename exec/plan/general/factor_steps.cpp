#include "exec/plan/general/in_place.hpp"
#include "exec/plan/lower.hpp"
#include "exec/plan/steps.hpp"

namespace tiezip::general {
namespace {

// Whether a template computes twice what its definition computes once.
bool repeats_a_call(const Member& member) {
  return member.f0.form == FamilyCall::Form::Member && member.f0 == member.f1 &&
         member.g.body == member.h.body;
}

}  // namespace

// An HDF's own clauses give the steps that its factors would. A CDF's would permute the list at each depth.
std::optional<InPlace::Steps> InPlace::factor_steps(const Function& function, const Body& body, int level) {
  Abstraction whole;
  std::vector<Term> operands;
  auto next = body.inputs.begin();
  const std::function<Term(Type)> constant = [&](Type scalar) {
    std::vector<Term> parts;
    for (const Type part : scalar.parts()) parts.push_back(constant(part));
    return scalar.is_atom() ? store_.constant(graph_[*next++].constant, scalar) : store_.tuple(parts);
  };
  for (const Type parameter : function.parameters) {
    if (parameter.is_scalar()) {
      operands.push_back(constant(parameter));
      continue;
    }
    if (!whole.parameters.empty() || parameter.level() != Level::of_variable(0)) return std::nullopt;
    operands.push_back(whole.parameters.emplace_back(store_.variable("input", parameter)));
    next += std::ssize(parameter.element().leaves());
  }
  whole.body = store_.call(function, operands);
  const auto [factors, is_new] = factors_.try_emplace(whole.body);
  if (is_new) {
    Analysis analysis = analyse(store_, whole);
    if (analysis.function_class == FunctionClass::Cdf &&
        std::ranges::none_of(analysis.calls[0].family.members, repeats_a_call))
      factors->second = verify_factors(store_, std::move(analysis), budget_);
  }
  if (!factors->second) return std::nullopt;

  Plan plan = lower(store_, *factors->second, level);
  if (forks_only_ties_ && forks_a_zip(plan)) return std::nullopt;
  std::vector<std::size_t> places;
  for (Procedure& procedure : plan.procedures) {
    renumber_callees(procedure, places);
    places.push_back(place_in(plan_.procedures, procedure));
  }
  return plan.procedures[std::get<Stage>(plan.main.operations.at(0)).procedure].steps;
}

}  // namespace tiezip::general
