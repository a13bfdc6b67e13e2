#include "rewriter/specialise/input_types.hpp"

#include <fmt/format.h>

namespace tiezip {
namespace {

using Written = InputHint::Written;

Allowed holding(Written written) {
  switch (written) {
    case Written::Bool: return {Base::Bool};
    case Written::Integer: return {kNumbers};
    case Written::Fraction: return {kFields};
    case Written::Decimal: return {.bases = kFields, .is_decimal = true};
    case Written::Complex: break;
  }
  return {kComplexes};
}

// A file's type that the function cannot take gives way to the narrowest that holds it, as for `fft` of
// reals.
void follow_file(TypeGraph& graph, Ty* leaf, Type atom) {
  if (graph.unify(leaf, graph.of(atom)) || (atom == Base::F32 && graph.unify(leaf, graph.of(Base::C64))))
    return;
  graph.unify(leaf, graph.open(holding(atom.is_in(kFloats) ? Written::Decimal : Written::Integer)));
}

void give_parts(TypeGraph& graph, Ty* parameter, const InputHint& hint, std::size_t number) {
  const std::size_t count = hint.type ? hint.type->leaves().size() : hint.columns.size();
  if (count == 0) return;
  const std::function<Ty*(Type)> skeleton = [&](Type type) {
    std::vector<Ty*> parts;
    for (const Type part : type.parts()) parts.push_back(skeleton(part));
    return type.is_atom() ? graph.open() : graph.tuple(parts);
  };
  if (count > 1 && leaves_of(parameter).size() != count) {
    graph.unify(parameter, skeleton(hint.type.value_or(Type::tuple(std::vector<Type>(count)))));
  }
  if (leaves_of(parameter).size() == count) return;
  throw Error(fmt::format("each element of input {} has {} {}, but the function takes {}", number, count,
                          count == 1 ? "part" : "parts", describe(parameter)),
              "give one column for each part of an element");
}

}  // namespace

void require_element(Query& query, Type element) {
  if (query.prefer_element(element)) return;
  std::vector<Ty*> spine = query.spine();
  throw Error(fmt::format("the type {} does not suit this: its elements must be {}", element.to_string(),
                          describe(spine[0])),
              "choose another type, or give none");
}

void settle_inputs(Query& function, std::optional<Type> element, std::span<const InputHint> hints) {
  TypeGraph& graph = function.typing().graph;
  const std::vector<Ty*> spine = function.spine();
  if (element && element->is_tuple()) require_element(function, *element);
  for (std::size_t i = 0; i < hints.size(); ++i) give_parts(graph, spine[i], hints[i], i + 1);
  if (element) require_element(function, *element);
  // Complex data goes first, since a real input beside it can follow it and not the other way round.
  for (const Bases wanted :
       {Bases(Base::C128), kComplexFloats, Bases(Base::F64), kFloats, Bases(Base::I64), kAtoms}) {
    for (std::size_t i = 0; i < hints.size(); ++i) {
      const std::vector<Ty*> leaves = leaves_of(spine[i]);
      const std::vector<Type> atoms = hints[i].type ? hints[i].type->leaves() : std::vector<Type>();
      for (std::size_t k = 0; k < hints[i].columns.size(); ++k)
        graph.unify(leaves[k], graph.open(holding(hints[i].columns[k])));
      for (std::size_t k = 0; k < atoms.size(); ++k) {
        if (atoms[k].is_in(wanted)) follow_file(graph, leaves[k], atoms[k]);
      }
    }
  }
}

}  // namespace tiezip
