#include "rewriter/terms/term_store.hpp"

#include "rewriter/terms/level_match.hpp"

namespace tiezip {
namespace {

void require(bool condition, const char* what) {
  if (!condition) throw IllTyped(what);
}

Level common_level(Level a, Level b) {
  if (a.is_unsolved() || b.is_unsolved()) return Level::unsolved();
  require(a == b, "two lists have different levels");
  return a;
}

Type common_type(Type a, Type b) {
  if (a == b) return a;
  if (a.is_list()) {
    require(b.is_list() && a.element() == b.element(), "two lists have different elements");
    return Type::list(a.element(), common_level(a.level(), b.level()));
  }
  require(a.is_tuple() && b.is_tuple() && a.parts().size() == b.parts().size(), "two types differ");
  std::vector<Type> parts;
  for (std::size_t i = 0; i < a.parts().size(); ++i) parts.push_back(common_type(a.parts()[i], b.parts()[i]));
  return Type::tuple(std::move(parts));
}

Type list_type(Term list) {
  require(list.type().is_list(), "a list is expected");
  return list.type();
}

Type element_of(Term operand) {
  require(operand.type().element().is_scalar(), "a scalar or a list is expected");
  return operand.type().element();
}

Type result_of(const Operator& info, TermStore::Operands operands) {
  const Type first = element_of(operands[0]);
  if (info.form == Form::Choice) {
    require(first == Base::Bool, "a condition is no bool");
    return common_type(element_of(operands[1]), element_of(operands[2]));
  }
  require(first.is_in(info.accepts), "an operator does not accept its operand");
  const Type last = element_of(operands.back());
  require(info.form == Form::ByInteger ? last.is_in(kIntegers) : last == first,
          "an operator's operands differ");
  if (info.form == Form::Comparison) return Base::Bool;
  return info.form == Form::ToReal && first.is_in(kComplexFloats) ? Type(real_base(first.base())) : first;
}

Type result_of(const Function& function, TermStore::Operands operands) {
  LevelMatch levels;
  bool is_solved = true;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Type parameter = function.parameters[i];
    const Type operand = operands[i].type();
    if (parameter.level().is_unsolved() || operand.level().is_unsolved()) {
      common_type(parameter, operand);
      is_solved = false;
    } else {
      require(levels.match(parameter, operand), "an argument does not fit its parameter");
    }
  }
  return is_solved ? levels(function.result)
                   : map_levels(function.result, [](Level) { return Level::unsolved(); });
}

}  // namespace

Term TermStore::make(Kind kind, Type type, Operands operands, std::uint8_t detail, std::size_t index) {
  return table_.intern(
      {.kind = kind, .detail = detail, .index = static_cast<std::uint32_t>(index), .type = type}, operands);
}

Term TermStore::make_pointwise(TermNode head, Operands operands) {
  for (const Term operand : operands) {
    if (!operand.type().is_list()) continue;
    const Level level = head.is_lifted ? common_level(head.type.level(), operand.level()) : operand.level();
    head.type = Type::list(head.type.element(), level);
    head.is_lifted = true;
  }
  return table_.intern(head, operands);
}

Term TermStore::variable(const std::string& name, Type type) {
  return table_.intern({.kind = Kind::Variable, .type = type, .payload = &*names_.insert(name).first}, {});
}

Term TermStore::constant(const Value& value, Type type) {
  if (value.term()) return Term(value.term());
  if (type.is_atom()) {
    return table_.intern({.kind = Kind::Constant, .type = type, .payload = &*values_.insert(value).first},
                         {});
  }
  if (type.is_list()) return tie_all(value.items(), type.element());
  std::vector<Term> parts;
  for (std::size_t i = 0; i < value.items().size(); ++i)
    parts.push_back(constant(value.items()[i], type.parts()[i]));
  return tuple(parts);
}

Term TermStore::tie_all(std::span<const Value> items, Type element) {
  if (items.size() == 1) return single(constant(items[0], element));
  const Term left = tie_all(items.first(items.size() / 2), element);
  return join(Constructor::Tie, left, tie_all(items.subspan(items.size() / 2), element));
}

Term TermStore::apply(Op op, Operands operands) {
  const Operator& info = describe(op);
  require(op != Op::Convert && std::ssize(operands) == info.arity(), "an operator has the wrong operands");
  const auto detail = static_cast<std::uint8_t>(op);
  if (op == Op::If && operands[0].type() == Base::Bool &&
      operands[1].type().is_list() == operands[2].type().is_list()) {
    return make(Kind::Apply, common_type(operands[1].type(), operands[2].type()), operands, detail);
  }
  return make_pointwise({.kind = Kind::Apply, .detail = detail, .type = result_of(info, operands)}, operands);
}

Term TermStore::convert(Term operand, Type atom) {
  require(atom.is_in({Base::Bool, kNumbers}) && element_of(operand).is_in(convertible_to(atom.base())),
          "there is no such conversion");
  return make_pointwise({.kind = Kind::Apply, .detail = static_cast<std::uint8_t>(Op::Convert), .type = atom},
                        {&operand, 1});
}

Term TermStore::call(const Function& function, Operands operands) {
  require(operands.size() == function.parameters.size(), "a call has the wrong number of arguments");
  if (!function.is_scalar()) {
    return table_.intern({.kind = Kind::Call, .type = result_of(function, operands), .payload = &function},
                         operands);
  }
  for (std::size_t i = 0; i < operands.size(); ++i) {
    require(operands[i].type().element() == function.parameters[i], "an argument does not fit its parameter");
  }
  return make_pointwise({.kind = Kind::Call, .type = function.result, .payload = &function}, operands);
}

Term TermStore::field(Term tuple, std::size_t index) {
  require(index < tuple.type().parts().size(), "a tuple has no such part");
  return make_pointwise(
      {.kind = Kind::Field, .index = static_cast<std::uint32_t>(index), .type = tuple.type().parts()[index]},
      {&tuple, 1});
}

Term TermStore::tuple(Operands parts) {
  std::vector<Type> types;
  for (const Term part : parts) types.push_back(part.type());
  return make(Kind::Tuple, Type::tuple(std::move(types)), parts);
}

Term TermStore::lifted_tuple(Operands parts) {
  std::vector<Type> types;
  for (const Term part : parts) types.push_back(element_of(part));
  return make_pointwise({.kind = Kind::Tuple, .type = Type::tuple(std::move(types))}, parts);
}

Term TermStore::single(Term scalar) {
  require(scalar.type().is_scalar(), "a list holds scalars only");
  return make(Kind::Single, Type::list(scalar.type(), Level::constant(0)), {&scalar, 1});
}

Term TermStore::join(Constructor constructor, Term left, Term right) {
  const Type type = list_type(left);
  const Level level = type == right.type() ? type.level() : common_type(type, right.type()).level();
  return table_.intern_join(constructor, left, right, level.plus(1));
}

Term TermStore::half(Constructor constructor, std::size_t side, Term list) {
  const Level level = list_type(list).level();
  require(side < 2 && (level.offset > 0 || level.is_unsolved()),
          "a list that may be a singleton has no halves");
  return make(Kind::Half, Type::list(list.type().element(), level.plus(-1)), {&list, 1},
              static_cast<std::uint8_t>(constructor), side);
}

Term TermStore::fill(Term scalar, Term list) {
  require(scalar.type().is_scalar(), "a list holds scalars only");
  return make(Kind::Fill, Type::list(scalar.type(), list_type(list).level()), std::array{scalar, list});
}

Term TermStore::primitive(Kind kind, Term list) {
  const Type type = list_type(list);
  if (kind == Kind::First || kind == Kind::Last) return make(kind, type.element(), {&list, 1});
  require(kind == Kind::Inv ||
              ((kind == Kind::Roots || kind == Kind::Twiddles) && type.element().is_in(kWithRoots)),
          "a primitive does not accept its operand");
  return make(kind, type, {&list, 1});
}

Term TermStore::count(Kind kind, Term list, Type atom) {
  const Level level = list_type(list).level();
  require((kind == Kind::Len || kind == Kind::Iota) && atom.is_in(kNumbers), "a count is no number");
  return make(kind, kind == Kind::Len ? atom : Type::list(atom, level), {&list, 1});
}

Term TermStore::rebuild(Term term, Operands operands) {
  require(operands.size() == term.operands().size(), "a term has the wrong number of operands");
  switch (term.kind()) {
    case Kind::Variable:
    case Kind::Constant: return term;
    case Kind::Apply:
      return term.is(Op::Convert) ? convert(operands[0], term.type().element()) : apply(term.op(), operands);
    case Kind::Call: return call(term.function(), operands);
    case Kind::Tuple: return term.is_lifted() ? lifted_tuple(operands) : tuple(operands);
    case Kind::Field: return field(operands[0], term.index());
    case Kind::Single: return single(operands[0]);
    case Kind::Join: return join(term.constructor(), operands[0], operands[1]);
    case Kind::Half: return half(term.constructor(), term.index(), operands[0]);
    case Kind::Fill: return fill(operands[0], operands[1]);
    case Kind::Len:
    case Kind::Iota: return count(term.kind(), operands[0], term.type().element());
    default: return primitive(term.kind(), operands[0]);
  }
}

}  // namespace tiezip
