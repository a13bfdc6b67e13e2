#include "rewriter/specialise/instances.hpp"

#include <utility>

#include <fmt/core.h>

#include "rewriter/base/limits.hpp"
#include "rewriter/modules/prelude.hpp"
#include "rewriter/specialise/descent.hpp"
#include "rewriter/specialise/elaborator.hpp"
#include "rewriter/specialise/parameters.hpp"
#include "rewriter/typing/inference.hpp"

namespace tiezip {
namespace {

Error partial_on_lists(const Closure& call, const Span& span) {
  const TypedDefinition& typed = *call.definition;
  return {typed.group->uses_lists ? typed.definition->span : span,
          fmt::format("`{}` is partial, so it must be a scalar function, but it works on lists",
                      typed.definition->name),
          "keep list patterns, list functions and tuples of lists outside it"};
}

}  // namespace

void Instances::specialise(const std::function<Draft()>& draft_root) {
  try {
    const Draft root = draft_root();
    std::vector<const Draft*> drafts;
    for (const std::string& key : unfinished_) {
      const Instance& instance = instances_.at(key);
      if (!instance.is_complete()) throw PutOff();
      drafts.push_back(&instance.draft);
    }
    drafts.push_back(&root);
    finish(store_, drafts);
    for (const std::string& key : std::exchange(unfinished_, {})) instances_.at(key).draft.cases = {};
  } catch (...) {
    for (const std::string& key : std::exchange(unfinished_, {})) {
      if (!instances_.at(key).failure) instances_.erase(key);
    }
    try {
      throw;
    } catch (const PutOff&) {
      throw Error(*why_put_off_);
    }
  }
}

void Instances::choose_variant(Closure& closure) const {
  const ast::Definition& definition = *closure.definition->definition;
  if (!is_in_prelude(definition.span) || shown_name(definition) != definition.name) return;
  const Operand& first = closure.arguments[0];
  std::string variant = definition.name;
  if (first.term) {
    if (first.term.type().is_atom() && first.term == store_.integer(1, first.term.type())) variant += "_one";
  } else if (const auto& builtin = first.closure->builtin;
             builtin && builtin->form == Builtin::Form::Constructor) {
    if (builtin->constructor == Constructor::Zip) variant += "_zip";
  } else {
    throw NoConstructor(first.span,
                        fmt::format("the first argument of {} says how the list is split", definition.name),
                        "write (|) or (><)");
  }
  closure.definition = spec_.prelude->typing->definitions.at(definitions_named(*spec_.prelude, variant)[0]);
}

Term Instances::call(Closure closure, CaseBuilder& builder, const Span& span, bool& is_provisional) {
  choose_variant(closure);
  require_bounded(closure, span);
  const bool is_lifted = is_scalar_function(closure) && !has_tuple_of_lists(closure);
  if (!is_lifted && closure.definition->definition->is_partial) throw partial_on_lists(closure, span);
  std::vector<Operand> leaves;
  closure = map_terms(closure, [&](const Operand& argument) {
    builder.flatten(argument, leaves);
    return is_lifted ? store_.variable("", argument.term.type().element()) : argument.term;
  });
  std::vector<Term> operands;
  std::vector<Type> parameters;
  for (const Operand& leaf : leaves) {
    operands.push_back(leaf.term);
    parameters.push_back(is_lifted ? leaf.term.type().element() : unsolved(leaf.term.type()));
  }

  Instance& instance = instance_for(closure, parameters, span);
  const auto is_waiting = [&] { return !instance.is_active && !instance.is_complete(); };
  if (!instance.failure && is_waiting() && instance.tried_at != shapes_learnt_)
    advance(instance, closure, span);
  if (instance.failure) fail(instance, leaves, builder);
  if (!instance.first_result && !instance.draft.function->is_partial) {
    if (instance.is_active) {
      const std::string& name = instance.draft.function->name;
      why_put_off_ = instance.cases[0].level > 0 ? lacks_levels(instance.draft) : no_descent(name, span);
    }
    throw PutOff();
  }
  is_provisional = is_provisional || is_waiting();
  return builder.call(*instance.draft.function, operands, span);
}

Instances::Instance& Instances::instance_for(const Closure& closure, const std::vector<Type>& parameters,
                                             const Span& span) {
  const std::string key = key_of(closure);
  if (const auto known = instances_.find(key); known != instances_.end()) return known->second;
  if (unfinished_.size() > limits::kSpecialisations) {
    throw Error(span, fmt::format("this needs more than the limit of {} specialised functions",
                                  limits::kSpecialisations));
  }
  const ast::Definition& definition = *closure.definition->definition;
  Function function{
      .name = shown_name(definition), .spelling = spelling_of(closure), .parameters = parameters};
  function.is_opaque = function.is_partial = definition.is_partial;
  // Its one case may call it, but a scalar's type says its shape.
  if (function.is_partial) function.result = closure.type.result;

  Instance instance{.cases = cases_of(definition)};
  instance.is_done.resize(instance.cases.size());
  instance.draft = {.function = &store_.add_function(std::move(function)),
                    .span = is_in_prelude(definition.span) ? span : definition.span,
                    .matched = matched_lists(closure)};
  for (const LevelCase& each : instance.cases) instance.draft.cases.push_back({each.level, each.is_open});
  if (has_opaque(closure)) on_opaque_.insert(instance.draft.function);
  unfinished_.push_back(key);
  return instances_.emplace(key, std::move(instance)).first->second;
}

void Instances::advance(Instance& instance, const Closure& closure, const Span& span) {
  instance.is_active = true;
  while (!instance.failure && !instance.is_complete() && instance.tried_at != shapes_learnt_) {
    instance.tried_at = shapes_learnt_;
    for (std::size_t i = 0; i < instance.cases.size() && !instance.failure; ++i) {
      if (!instance.is_done[i]) draft_case(instance, i, closure, span);
    }
  }
  instance.is_active = false;
}

void Instances::draft_case(Instance& instance, std::size_t index, const Closure& closure, const Span& span) {
  const std::vector<const ast::Clause*>& clauses = instance.cases[index].clauses;
  const Parameters parameters = parameters_for(store_, closure, *clauses.back());
  Elaborator elaborator(*this, TypeScope(closure, purpose_), span);
  DraftCase& draft = instance.draft.cases[index];
  draft.clause.patterns = parameters.patterns;
  try {
    require_declared_lists(store_, closure, parameters.arguments);
    draft.clause = elaborator.first_matching(clauses, parameters.arguments);
    draft.clause.patterns = parameters.patterns;
    if (!instance.first_result) {
      instance.draft.declared = declared_levels(closure, draft.clause.body);
      instance.first_result = draft.clause.body;
      instance.draft.function->result = unsolved(draft.clause.body.type());
      ++shapes_learnt_;
    } else if (unsolved(draft.clause.body.type()) != instance.draft.function->result) {
      throw unequal_shapes("the clauses' results", instance.first_result, draft.clause.body,
                           draft.clause.span);
    }
    draft.demands = elaborator.builder().take_demands();
    instance.is_done[index] = !elaborator.is_provisional();
  } catch (const PutOff&) {
    instance.is_done[index] = false;
  } catch (const Misfit& misfit) {
    instance.failure = misfit;
    for (const Origin& origin : origins_of(misfit.wanted_as_lists())) {
      for (const DraftCase& each : instance.draft.cases) {
        const auto place = std::ranges::find(each.clause.patterns, origin.variable);
        if (place != each.clause.patterns.end())
          instance.wanted.push_back(
              {static_cast<std::size_t>(place - each.clause.patterns.begin()), origin.path});
      }
    }
  }
}

void Instances::fail(const Instance& instance, std::span<const Operand> leaves, CaseBuilder& builder) const {
  std::vector<Term> at_fault = instance.failure->terms();
  for (const Operand& leaf : leaves) at_fault.push_back(leaf.term);
  if (instance.wanted.empty()) throw Misfit(*instance.failure, at_fault);
  std::vector<Term> wanted;
  for (const auto& [parameter, path] : instance.wanted) {
    Term part = leaves[parameter].term;
    for (const std::size_t index : path) part = builder.field(part, index, leaves[parameter].span);
    wanted.push_back(part);
  }
  throw Misfit(list_needed(wanted[0], leaves[instance.wanted[0].parameter].span), at_fault, wanted);
}

}  // namespace tiezip
