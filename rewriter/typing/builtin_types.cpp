#include "rewriter/typing/builtin_types.hpp"

namespace tiezip {
namespace {

Ty* type_of_operator(TypeGraph& graph, const Operator& info, const Span& span) {
  // Tuples compare part by part, from the left.
  const bool takes_tuples = info.form == Form::Comparison || info.accepts == kOrdered;
  Ty* const a =
      graph.open(info.form == Form::Choice ? Allowed::anything()
                                           : Allowed{{info.accepts, takes_tuples ? Base::Tuple : Bases()}});
  switch (info.form) {
    case Form::Binary: return graph.function({a, a, a});
    case Form::Comparison: return graph.function({a, a, graph.of(Base::Bool)});
    case Form::ByInteger: return graph.function({a, graph.open({kIntegers}), a});
    case Form::Choice: return graph.function({graph.of(Base::Bool), a, a, a});
    case Form::ToReal: {
      Ty* const real = graph.open({{kReals, Base::Complex}});
      graph.relate({a, real, span});
      return graph.function({a, real});
    }
    default: return graph.function({a, a});
  }
}

Ty* type_of_primitive(TypeGraph& graph, Kind kind) {
  Ty* const a = graph.open(kind == Kind::Roots || kind == Kind::Twiddles ? Allowed{kWithRoots} : Allowed{});
  return graph.function({a, kind == Kind::Len || kind == Kind::Iota ? graph.open({kNumbers}) : a});
}

}  // namespace

Ty* type_of(TypeGraph& graph, const Builtin& builtin, const Span& span) {
  const auto several = [&](std::size_t count, Allowed allowed) {
    std::vector<Ty*> types(count);
    for (Ty*& type : types) type = graph.open(allowed);
    return types;
  };
  switch (builtin.form) {
    case Builtin::Form::Operator: return type_of_operator(graph, describe(builtin.op), span);
    case Builtin::Form::Conversion:
      return graph.function({graph.open({convertible_to(builtin.type.base())}), graph.of(builtin.type)});
    case Builtin::Form::Primitive: return type_of_primitive(graph, builtin.kind);
    case Builtin::Form::Constructor: return graph.function(std::vector(3, graph.open()));
    case Builtin::Form::Half:
    case Builtin::Form::Tuples: return graph.function(std::vector(2, graph.open()));
    case Builtin::Form::Projection: {
      std::vector<Ty*> spine = several(builtin.count, Allowed::anything());
      spine.push_back(spine[builtin.index]);
      return graph.function(spine);
    }
    case Builtin::Form::Field: {
      const std::vector<Ty*> parts = several(builtin.count, {});
      return graph.function({graph.tuple(parts), parts[builtin.index]});
    }
    case Builtin::Form::Composition: {
      const std::vector<Ty*> t = several(3, Allowed::anything());
      return graph.function({graph.function({t[1], t[2]}), graph.function({t[0], t[1]}), t[0], t[2]});
    }
    case Builtin::Form::Special: break;
  }
  return graph.open({builtin.count == 1 ? kComplexFloats : kFloats});
}

Ty* type_of(TypeGraph& graph, const ast::Number& number) {
  if (number.is_imaginary) return graph.open({kComplexes});
  return graph.open({.bases = number.is_decimal ? kFields : kNumbers, .is_decimal = number.is_decimal});
}

}  // namespace tiezip
