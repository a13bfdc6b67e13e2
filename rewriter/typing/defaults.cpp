#include "rewriter/typing/defaults.hpp"

#include <algorithm>

namespace tiezip {
namespace {

std::string abstract_name(std::size_t index) {
  return index < 8 ? std::string(1, static_cast<char>('a' + index)) : "t" + std::to_string(index);
}

Base default_base(const Allowed& allowed, Purpose purpose) {
  using enum Base;
  const bool is_proving = purpose == Purpose::Proving;
  for (const Base base : {Int, Rat, Complex, F64, C128, F32, C64, Bool}) {
    const bool is_passed_over = !is_proving && (base == Complex || (base == Rat && allowed.is_decimal));
    if (allowed.bases.has(base) && !is_passed_over) return base;
  }
  // Only the type of an `abs` can have narrowed it this far, to one base.
  Base only = Bool;
  while (!allowed.bases.has(only)) only = static_cast<Base>(static_cast<int>(only) + 1);
  return only;
}

}  // namespace

void choose_defaults(TypeGraph& graph, std::span<Ty* const> types, Purpose purpose) {
  graph.settle_relations();
  const std::vector<Ty*> all = open_types(types);
  // The type of an `abs` follows from its operand's, so it waits.
  const auto waits = [&](Ty* type) {
    return std::ranges::any_of(graph.relations(),
                               [&](const RealOf& relation) { return resolve(relation.real) == type; });
  };
  std::vector<Ty*> open;
  std::ranges::remove_copy_if(all, std::back_inserter(open), waits);
  std::ranges::copy_if(all, std::back_inserter(open), waits);
  std::size_t abstract_count = 0;
  for (Ty* type : open) {
    type = resolve(type);
    if (type->form != Ty::Form::Open) continue;
    const bool is_abstract = purpose == Purpose::Proving && type->allowed.bases.has(Base::Abstract);
    graph.unify(type, graph.of(is_abstract ? Type::abstract(abstract_name(abstract_count++))
                                           : default_base(type->allowed, purpose)));
    graph.settle_relations();
  }
}

bool prefer(TypeGraph& graph, std::span<Ty* const> types, Type element) {
  bool is_taken = false;
  for (Ty* type : types) {
    for (Ty* leaf : element.is_tuple() ? std::vector{type} : leaves_of(type)) {
      graph.settle_relations();
      is_taken = graph.unify(leaf, graph.of(element)) || is_taken;
    }
  }
  return is_taken;
}

}  // namespace tiezip
