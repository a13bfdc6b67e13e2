#include "rewriter/specialise/case_builder.hpp"

#include <fmt/core.h>

#include "rewriter/base/limits.hpp"
#include "rewriter/specialise/misfit.hpp"

namespace tiezip {
namespace {

bool is_tuple_of_lists(Term term) { return !term.type().element().is_scalar(); }

bool is_unsolved(Term term) {
  return !term.type().is_scalar() && std::ranges::any_of(levels_in({&term, 1}), &Level::is_unsolved);
}

}  // namespace

// The store itself rejects constant levels that do not fit.
template <class Make>
Term CaseBuilder::make(std::span<const Term> operands, const Span& span, Make make_term) {
  Term term;
  try {
    term = make_term();
  } catch (const IllTyped&) {
    throw unequal_levels(operands, levels_in(operands), span);
  } catch (const Error& error) {
    throw Error(span, error.what(), error.remedy());
  }
  if (term.level().offset > limits::kLevel)
    throw Error(span, fmt::format("this list is past the limit of level {}", limits::kLevel));
  if (term.is(Kind::Call) || std::ranges::any_of(operands, is_unsolved))
    demands_.push_back({.term = term, .span = span});
  return term;
}

Term CaseBuilder::require_list(const Operand& operand) const {
  if (operand.term.type().is_list()) return operand.term;
  const bool has_origin = !origins_of({&operand.term, 1}).empty();
  throw Misfit(list_needed(operand.term, operand.span), {operand.term},
               has_origin ? std::vector{operand.term} : dropped_);
}

Term CaseBuilder::require_liftable(const Operand& operand) {
  if (is_tuple_of_lists(operand.term)) throw list_needed(operand.term, operand.span);
  return operand.term;
}

void CaseBuilder::require_alike(std::string_view what, Term a, Term b, const Span& span) {
  if (unsolved(a.type()) != unsolved(b.type())) throw unequal_shapes(what, a, b, span);
  demands_.push_back({a, b, span});
}

Term CaseBuilder::builtin(const Builtin& builtin, std::span<const Operand> arguments, Type result,
                          const Span& span) {
  if (builtin.form == Builtin::Form::Projection) return project(builtin.index, arguments, span);
  std::vector<Term> terms;
  const bool needs_lists = builtin.works_on_lists() && builtin.form != Builtin::Form::Tuples;
  for (const Operand& argument : arguments)
    terms.push_back(needs_lists ? require_list(argument) : argument.term);
  switch (builtin.form) {
    case Builtin::Form::Operator: {
      const Term term = operate(builtin.op, terms, span);
      // In a run, c128 stands for `complex`, whose real parts have its own type.
      if (!term.type().element().is_atom() || term.type().element() == result) return term;
      return make({&term, 1}, span, [&] { return store_.convert(term, result); });
    }
    case Builtin::Form::Conversion:
      return make(terms, span, [&] { return store_.convert(terms[0], result); });
    case Builtin::Form::Primitive:
      return make(terms, span, [&] {
        const bool counts = builtin.kind == Kind::Len || builtin.kind == Kind::Iota;
        return counts ? store_.count(builtin.kind, terms[0], result)
                      : store_.primitive(builtin.kind, terms[0]);
      });
    case Builtin::Form::Constructor:
      return make(terms, span, [&] { return store_.join(builtin.constructor, terms[0], terms[1]); });
    case Builtin::Form::Half: return half(builtin.constructor, builtin.index, arguments[0], span);
    case Builtin::Form::Field: return field(terms[0], builtin.index, span);
    case Builtin::Form::Tuples: {
      if (!is_tuple_of_lists(terms[0])) return terms[0];
      std::vector<Term> parts;
      for (std::size_t i = 0; i < terms[0].type().parts().size(); ++i)
        parts.push_back(require_liftable({field(terms[0], i, span), {}, span}));
      return make(parts, span, [&] { return store_.lifted_tuple(parts); });
    }
    default: break;
  }
  const double special =
      builtin.index == 0 ? std::numeric_limits<double>::quiet_NaN() : std::numeric_limits<double>::infinity();
  if (builtin.count == 0) return store_.constant(convert(Value::of(special), Base::F64, result), result);
  return store_.constant(convert(Value::of(std::complex(0.0, special)), Base::C128, result), result);
}

// pi0 and pi1 are scalar functions, so they lift: the argument that they drop may set the level.
Term CaseBuilder::project(std::size_t index, std::span<const Operand> arguments, const Span& span) {
  const Term chosen = arguments[index].term;
  const Term dropped = arguments[arguments.size() - 1 - index].term;
  if (dropped && dropped.type().is_scalar()) dropped_.push_back(dropped);
  if (!dropped || !dropped.type().is_list() || is_tuple_of_lists(chosen)) return chosen;
  if (chosen.type().is_scalar())
    return make(std::array{chosen, dropped}, span, [&] { return store_.fill(chosen, dropped); });
  if (chosen != dropped) demands_.push_back({chosen, dropped, span});
  return chosen;
}

Term CaseBuilder::operate(Op op, std::span<const Term> operands, const Span& span) {
  if (op == Op::If) return choose(operands[0], operands[1], operands[2], span);
  if (operands[0].type().base() == Base::Tuple) return compare_tuples(op, operands[0], operands[1], span);
  return make(operands, span, [&] { return store_.apply(op, operands); });
}

Term CaseBuilder::choose(Term condition, Term yes, Term no, const Span& span) {
  const bool is_whole = condition.type().is_scalar() && unsolved(yes.type()) == unsolved(no.type());
  if (is_whole || (!is_tuple_of_lists(yes) && !is_tuple_of_lists(no))) {
    const std::array operands{condition, yes, no};
    return make(operands, span, [&] { return store_.apply(Op::If, operands); });
  }
  if (yes.type().is_list() || no.type().is_list()) throw unequal_shapes("the branches", yes, no, span);
  std::vector<Term> parts;
  for (std::size_t i = 0; i < yes.type().parts().size(); ++i)
    parts.push_back(choose(condition, field(yes, i, span), field(no, i, span), span));
  return tuple(parts, span);
}

// The first parts that differ decide.
Term CaseBuilder::compare_tuples(Op op, Term a, Term b, const Span& span) {
  if (op == Op::Larger || op == Op::Smaller) {
    const Term is_first_larger = compare_tuples(Op::GreaterEqual, a, b, span);
    return op == Op::Larger ? choose(is_first_larger, a, b, span) : choose(is_first_larger, b, a, span);
  }
  Term result;
  for (std::size_t i = a.type().parts().size(); i-- > 0;) {
    const std::array parts{field(a, i, span), field(b, i, span)};
    const Term here = operate(op, parts, span);
    if (!result) {
      result = here;
    } else if (op == Op::Equal || op == Op::NotEqual) {
      result = operate(op == Op::Equal ? Op::And : Op::Or, std::array{here, result}, span);
    } else {
      result = choose(operate(Op::Equal, parts, span), result, here, span);
    }
  }
  return result;
}

Term CaseBuilder::call(const Function& function, std::span<const Term> operands, const Span& span) {
  try {
    return make(operands, span, [&] { return store_.call(function, operands); });
  } catch (const Misfit&) {
    if (function.is_scalar()) throw;
    throw wrong_levels("`" + function.name + "`", levels_in(function.parameters), operands,
                       levels_in(operands), span);
  }
}

Term CaseBuilder::tuple(std::span<const Term> parts, const Span& span) {
  return make(parts, span, [&] { return store_.tuple(parts); });
}

Term CaseBuilder::field(Term tuple, std::size_t index, const Span& span) {
  if (tuple.is(Kind::Tuple) && !tuple.is_lifted()) return tuple[index];
  return make({&tuple, 1}, span, [&] { return store_.field(tuple, index); });
}

Term CaseBuilder::list(std::span<const Operand> items, const Span& span) {
  if (items.size() > 1) {
    const std::array halves{list(items.first(items.size() / 2), span),
                            list(items.subspan(items.size() / 2), span)};
    return make(halves, span, [&] { return store_.join(Constructor::Tie, halves[0], halves[1]); });
  }
  const Term item = items[0].term;
  if (!item.type().is_scalar()) {
    throw Misfit(Error(items[0].span, "a list holds scalars only, but this is or holds a list",
                       "join lists with `|` or `><`; [[a]] is reserved for matrices"),
                 {item});
  }
  return make({&item, 1}, span, [&] { return store_.single(item); });
}

Term CaseBuilder::half(Constructor constructor, std::size_t side, const Operand& list, const Span& span) {
  const Term whole = require_list(list);
  if (whole.is(constructor)) return whole[side];
  if (whole.level() == Level::constant(0)) {
    throw wrong_levels("splitting a list", std::array{Level::of_variable(0, 1)}, {&whole, 1},
                       std::array{whole.level()}, span);
  }
  return make({&whole, 1}, span, [&] { return store_.half(constructor, side, whole); });
}

Term CaseBuilder::only_element(const Operand& list, const Span& span) {
  const Term whole = require_list(list);
  if (whole.is(Kind::Single)) return whole[0];
  const Term element = make({&whole, 1}, span, [&] { return store_.primitive(Kind::First, whole); });
  demands_.push_back({whole, store_.single(element), span});
  return element;
}

void CaseBuilder::flatten(const Operand& operand, std::vector<Operand>& leaves) {
  if (!is_tuple_of_lists(operand.term)) return leaves.push_back(operand);
  for (std::size_t i = 0; i < operand.term.type().parts().size(); ++i) {
    flatten({.term = field(operand.term, i, operand.span), .span = operand.span}, leaves);
  }
}

}  // namespace tiezip
