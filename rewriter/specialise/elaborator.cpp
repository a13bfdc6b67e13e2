#include "rewriter/specialise/elaborator.hpp"

#include "rewriter/base/limits.hpp"
#include "rewriter/base/nesting.hpp"
#include "rewriter/modules/prelude.hpp"
#include "rewriter/specialise/instances.hpp"
#include "rewriter/specialise/misfit.hpp"
#include "rewriter/typing/inference.hpp"

namespace tiezip {

using ast::Expr;

TypeScope::TypeScope(const Closure& instance, Purpose purpose)
    : TypeScope(*instance.definition->typing, purpose) {
  const std::vector<Ty*>& parameters = instance.definition->group->parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) arguments_[parameters[i]] = instance.type_arguments[i];
}

const Use* TypeScope::use_of(const Expr& expr) const {
  const auto use = typing_.uses.find(&expr);
  return use == typing_.uses.end() ? nullptr : &use->second;
}

Settled TypeScope::settle(Ty* type) const {
  type = resolve(type);
  switch (type->form) {
    case Ty::Form::Open: return arguments_.at(type);
    case Ty::Form::Atom:
      return {type->atom == Base::Complex && purpose_ == Purpose::Running ? Base::C128 : type->atom};
    case Ty::Form::Arrow: {
      const Settled result = settle(type->parts[1]);
      return {result.result, result.arity + 1};
    }
    case Ty::Form::Tuple: break;
  }
  std::vector<Type> parts;
  for (Ty* part : type->parts) parts.push_back(settle(part).result);
  return {Type::tuple(std::move(parts))};
}

Closure TypeScope::closure_of(const Use& use) const {
  Closure closure{.builtin = use.builtin, .definition = use.definition, .type = settle(use.type)};
  if (!use.definition) return closure;
  for (Ty* type : use.type_arguments.empty() ? use.definition->group->parameters : use.type_arguments) {
    closure.type_arguments.push_back(settle(type));
  }
  return closure;
}

Elaborator::Elaborator(Instances& instances, TypeScope types, const Span& site)
    : instances_(instances), types_(std::move(types)), site_(site), builder_(instances.store()) {}

Span Elaborator::visible(const Span& span) const { return is_in_prelude(span) ? site_ : span; }

Term Elaborator::literal(const Expr& expr) {
  const Expr& digits = expr.is_negated_number() ? expr.parts[1] : expr;
  const Type type = types_.settle(types_.use_of(digits)->type).result;
  const Rational& written = digits.number.value;
  Value value = digits.number.is_imaginary ? number(type, 0, written) : number(type, written);
  if (&digits != &expr) {
    // Negating a complex literal must not sign its zero part, but -0.0 is a real float of its own.
    const std::array operands{Value::zero(type), value};
    value = type.is_in(kComplexes) ? tiezip::apply(Op::Subtract, std::array{type, type}, operands, type)
                                   : tiezip::apply(Op::Negate, {&type, 1}, {&value, 1}, type);
  }
  return instances_.store().constant(value, type);
}

Operand Elaborator::elaborate(const Expr& expr) {
  const Span span = visible(expr.span);
  const Nesting nesting(instances_.depth(), limits::kTermDepth / 2, "this chain of definitions", span);
  if (expr.is(Expr::Form::Number) || expr.is(Expr::Form::Boolean) || expr.is_negated_number())
    return {literal(expr), {}, span};
  if (const Use* use = types_.use_of(expr))
    return apply({.closure = std::make_shared<Closure>(types_.closure_of(*use))}, {}, span);
  if (expr.is(Expr::Form::Name)) {
    const Operand& local = locals_.at(expr.name);
    return {local.term, local.closure, span};
  }
  std::vector<Operand> parts;
  parts.reserve(expr.parts.size());
  for (const Expr& part : expr.parts) parts.push_back(elaborate(part));
  if (expr.is(Expr::Form::Application)) return apply(parts[0], std::span(parts).subspan(1), span);
  if (expr.is(Expr::Form::List)) return {builder_.list(parts, span), {}, span};
  std::vector<Term> terms;
  for (const Operand& part : parts) terms.push_back(part.term);
  return {builder_.tuple(terms, span), {}, span};
}

Operand Elaborator::apply(Operand function, std::span<const Operand> arguments, const Span& span) {
  if (!function.closure) return function;
  Closure closure = *function.closure;
  closure.arguments.insert(closure.arguments.end(), arguments.begin(), arguments.end());
  if (closure.arguments.size() < closure.type.arity)
    return {{}, std::make_shared<Closure>(std::move(closure)), span};
  const Nesting nesting(instances_.depth(), limits::kTermDepth / 2, "this chain of definitions", span);
  return {saturated(closure, span).term, {}, span};
}

Operand Elaborator::saturated(const Closure& closure, const Span& span) {
  const std::span<const Operand> arguments = closure.arguments;
  if (closure.definition) return {instances_.call(closure, builder_, span, is_provisional_)};
  if (closure.opaque) {
    std::vector<Term> terms;
    for (const Operand& argument : arguments) terms.push_back(CaseBuilder::require_liftable(argument));
    return {builder_.call(*closure.opaque, terms, span)};
  }
  const Builtin& builtin = *closure.builtin;
  if (builtin.form == Builtin::Form::Composition) {
    std::vector<Operand> outer = {apply(arguments[1], arguments.subspan(2, 1), span)};
    outer.insert(outer.end(), arguments.begin() + 3, arguments.end());
    return apply(arguments[0], outer, span);
  }
  if (builtin.form == Builtin::Form::Projection && arguments[builtin.index].closure) {
    return apply(arguments[builtin.index], arguments.subspan(builtin.count), span);
  }
  if (builtin == Builtin{.op = Op::If} && arguments[1].closure) {
    const std::array operands{arguments[0].term, apply(arguments[1], arguments.subspan(3), span).term,
                              apply(arguments[2], arguments.subspan(3), span).term};
    return {builder_.operate(Op::If, operands, span)};
  }
  return {builder_.builtin(builtin, arguments, closure.type.result, span)};
}

void Elaborator::bind(const Expr& pattern, const Operand& value, std::vector<Term>* tests) {
  const Span span = visible(pattern.span);
  if (pattern.is(Expr::Form::Wildcard)) return;
  if (pattern.is(Expr::Form::Name)) {
    locals_[pattern.name] = value;
  } else if (pattern.is(Expr::Form::List)) {
    bind_items(pattern.parts, value, span, tests);
  } else if (pattern.is(Expr::Form::Tuple)) {
    for (std::size_t i = 0; i < pattern.parts.size(); ++i)
      bind(pattern.parts[i], {builder_.field(value.term, i, span), {}, value.span}, tests);
  } else if (pattern.applies(Expr::Form::Constructor)) {
    for (const std::size_t side : {0, 1}) {
      bind(pattern.parts[side + 1],
           {builder_.half(pattern.parts[0].constructor, side, value, span), {}, value.span}, tests);
    }
  } else if (!tests) {
    throw Error(span, "a literal after `where` may fail to match, and there is no other clause to try",
                "write a name or _");
  } else if (!value.term.type().is_scalar()) {
    throw Misfit(Error(span, "this literal is matched against a list", "test the elements with `if`"),
                 {value.term});
  } else if (pattern.is(Expr::Form::Boolean)) {
    tests->push_back(pattern.number.value.is_zero() ? builder_.operate(Op::Not, {&value.term, 1}, span)
                                                    : value.term);
  } else {
    tests->push_back(builder_.operate(Op::Equal, std::array{value.term, literal(pattern)}, span));
  }
}

void Elaborator::bind_items(std::span<const Expr> items, const Operand& list, const Span& span,
                            std::vector<Term>* tests) {
  if (items.size() == 1) return bind(items[0], {builder_.only_element(list, span), {}, span}, tests);
  for (const std::size_t side : {0, 1}) {
    bind_items(items.subspan(side * items.size() / 2, items.size() / 2),
               {builder_.half(Constructor::Tie, side, list, span), {}, list.span}, span, tests);
  }
}

Clause Elaborator::first_matching(std::span<const ast::Clause* const> clauses,
                                  std::span<const Operand> arguments) {
  Clause result{.span = visible(clauses.back()->span)};
  std::vector<std::pair<std::vector<Term>, Term>> guarded;
  for (const ast::Clause* clause : clauses) {
    auto& [tests, body] = guarded.emplace_back();
    for (std::size_t i = 0; i < clause->patterns.size(); ++i) bind(clause->patterns[i], arguments[i], &tests);
    for (const ast::Binding& binding : clause->bindings) {
      bind(binding.pattern, elaborate(binding.value), nullptr);
      for_each_name(binding.pattern, [&](const Expr& name) {
        if (const Term term = locals_.at(name.name).term) result.bindings.push_back({name.name, term});
      });
    }
    body =
        apply(elaborate(clause->body), arguments.subspan(clause->patterns.size()), visible(clause->body.span))
            .term;
  }
  result.body = guarded.back().second;
  for (std::size_t i = guarded.size() - 1; i-- > 0;) {
    const auto& [tests, body] = guarded[i];
    const Span span = visible(clauses[i]->span);
    builder_.require_alike("the clauses' results", body, result.body, span);
    Term all = tests[0];
    for (const Term test : std::span(tests).subspan(1))
      all = builder_.operate(Op::And, std::array{all, test}, span);
    result.body = builder_.operate(Op::If, std::array{all, body, result.body}, span);
  }
  return result;
}

}  // namespace tiezip
