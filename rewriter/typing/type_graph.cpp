#include "rewriter/typing/type_graph.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include <fmt/format.h>

#include "rewriter/base/error.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/values/operators.hpp"

namespace tiezip {
namespace {

std::string describe(const Allowed& allowed) {
  const auto within = [&](Bases bases) {
    return (allowed.bases & Bases{bases, Base::Tuple}) == allowed.bases;
  };
  if (within(Base::Bool)) return "bool";
  if (within(kIntegers)) return "an integer";
  if (within({kIntegers, Base::Bool})) return "an integer or a bool";
  if (within(kComplexes)) return "a complex number";
  if (within(kRealFloats)) return "a real float";
  if (within(kFloats)) return "a float";
  if (within(kWithRoots)) return "a number with roots of unity (complex or modP)";
  if (within(kFields) && allowed.is_decimal) return "a number that can be written with a decimal point";
  if (within(kFields)) return "a number that `/` divides (rat, float, complex or modP)";
  if (within(kReals)) return "a real number";
  if (within(kOrdered)) return "an ordered value";
  if (within({kReals, kComplexes})) return "a real or complex number";
  if (within({kNumbers, Base::Bool})) return "a number";
  return allowed.function ? "anything" : "a value";
}

std::string describe(Ty* type, int depth) {
  type = resolve(type);
  if (type->form == Ty::Form::Open) return describe(type->allowed);
  if (type->form == Ty::Form::Atom) return type->atom.to_string();
  if (depth > 3) return "...";
  const bool is_tuple = type->form == Ty::Form::Tuple;
  std::vector<std::string> parts;
  for (Ty* part : is_tuple ? type->parts : spine_of(type)) parts.push_back(describe(part, depth + 1));
  if (is_tuple) return fmt::format("({})", fmt::join(parts, ", "));
  return fmt::format("a function ({})", fmt::join(parts, " -> "));
}

void collect_open(Ty* type, std::unordered_set<Ty*>& seen, std::vector<Ty*>& found) {
  type = resolve(type);
  if (!seen.insert(type).second) return;
  if (type->form == Ty::Form::Open) found.push_back(type);
  for (Ty* part : type->parts) collect_open(part, seen, found);
}

Bases bases_of(const Ty* type) {
  return type->form == Ty::Form::Atom ? type->atom.base() : type->allowed.bases;
}

}  // namespace

std::vector<Ty*> open_types(std::span<Ty* const> types) {
  std::unordered_set<Ty*> seen;
  std::vector<Ty*> found;
  for (Ty* type : types) collect_open(type, seen, found);
  return found;
}

std::vector<Ty*> leaves_of(Ty* type) {
  type = resolve(type);
  if (type->form != Ty::Form::Tuple) return {type};
  std::vector<Ty*> leaves;
  for (Ty* part : type->parts) std::ranges::copy(leaves_of(part), std::back_inserter(leaves));
  return leaves;
}

std::vector<Ty*> spine_of(Ty* type) {
  std::vector<Ty*> spine;
  for (type = resolve(type); type->form == Ty::Form::Arrow; type = resolve(type->parts[1]))
    spine.push_back(type->parts[0]);
  spine.push_back(type);
  return spine;
}

std::string describe(Ty* type) { return describe(type, 0); }

Ty* TypeGraph::of(Type scalar) {
  if (scalar.is_atom()) return add({.form = Ty::Form::Atom, .atom = scalar});
  std::vector<Ty*> parts;
  for (const Type part : scalar.parts()) parts.push_back(of(part));
  return tuple(std::move(parts));
}

Ty* TypeGraph::function(std::span<Ty* const> spine) {
  return spine.size() == 1 ? spine[0]
                           : add({.form = Ty::Form::Arrow, .parts = {spine[0], function(spine.subspan(1))}});
}

Ty* TypeGraph::copy(Ty* type, std::unordered_map<Ty*, Ty*>& copies) {
  type = resolve(type);
  if (const auto known = copies.find(type); known != copies.end()) return known->second;
  Ty fresh{.form = type->form, .allowed = type->allowed, .atom = type->atom};
  for (Ty* part : type->parts) fresh.parts.push_back(copy(part, copies));
  return copies[type] = add(std::move(fresh));
}

bool TypeGraph::unify(Ty* a, Ty* b, const Span& span) {
  changes_.clear();
  visited_ = 0;
  if (merge(a, b)) {
    progress_ += changes_.size();
    return true;
  }
  for (; !changes_.empty(); changes_.pop_back()) {
    changes_.back().type->allowed = changes_.back().allowed;
    changes_.back().type->link = nullptr;
  }
  if (visited_ > limits::kTypeSize) {
    throw Error(span, fmt::format("this type has more than the limit of {} parts", limits::kTypeSize),
                "use lists for long runs of values");
  }
  return false;
}

void TypeGraph::change(Ty* open, Allowed allowed, Ty* link) {
  changes_.push_back({open, open->allowed});
  open->allowed = allowed;
  open->link = link;
  if (link) link->weight += open->weight;
}

bool TypeGraph::merge(Ty* a, Ty* b) {
  a = resolve(a);
  b = resolve(b);
  if (a == b) return true;
  if (++visited_ > limits::kTypeSize) return false;
  if (b->form == Ty::Form::Open && (a->form != Ty::Form::Open || b->weight <= a->weight)) std::swap(a, b);
  if (a->form == Ty::Form::Open) {
    if (!restrict(b, a->allowed, a)) return false;
    change(a, a->allowed, b);
    return true;
  }
  return a->form == b->form && a->atom == b->atom &&
         std::ranges::equal(a->parts, b->parts, [this](Ty* x, Ty* y) { return merge(x, y); });
}

bool TypeGraph::restrict(Ty* type, Allowed allowed, const Ty* inside) {
  type = resolve(type);
  if (type == inside || ++visited_ > limits::kTypeSize) return false;
  switch (type->form) {
    case Ty::Form::Open:
      change(type,
             {type->allowed.bases & allowed.bases, type->allowed.function && allowed.function,
              type->allowed.is_decimal || allowed.is_decimal},
             nullptr);
      return !type->allowed.bases.empty();
    case Ty::Form::Atom: return allowed.bases.has(type->atom.base());
    case Ty::Form::Tuple:
      if (!allowed.bases.has(Base::Tuple)) return false;
      allowed.function = false;
      break;
    case Ty::Form::Arrow:
      if (!allowed.function) return false;
      break;
  }
  return std::ranges::all_of(type->parts, [&](Ty* part) { return restrict(part, allowed, inside); });
}

bool TypeGraph::narrow(const RealOf& relation) {
  const auto require = [&](Ty* type, Ty* wanted) {
    if (unify(type, wanted)) return;
    throw Error(relation.span,
                fmt::format("this gives the real type of {}, which is not {}", describe(relation.whole),
                            describe(relation.real)),
                "convert the result by a type's name, as in c128 (abs z)");
  };
  Ty* const whole = resolve(relation.whole);
  Ty* const real = resolve(relation.real);
  Bases wholes;
  Bases reals;
  for (Base base = Base::Bool; base < Base::Abstract; base = static_cast<Base>(static_cast<int>(base) + 1)) {
    if (!bases_of(whole).has(base) || !bases_of(real).has(real_base(base))) continue;
    if (whole == real && base != real_base(base)) continue;
    wholes = {wholes, base};
    reals = {reals, real_base(base)};
  }
  if (wholes != bases_of(whole)) require(whole, open({wholes}));
  if (reals != bases_of(real)) require(real, open({reals}));
  if (whole->form == Ty::Form::Atom) {
    require(real, of(real_base(whole->atom.base())));
    return true;
  }
  if (!(wholes & kComplexFloats).empty()) return false;
  require(real, whole);
  return true;
}

void TypeGraph::settle_relations() {
  for (std::size_t before = progress_ + 1; before != progress_;) {
    before = progress_;
    std::unordered_map<Ty*, Ty*> reals;
    std::erase_if(relations_, [&](const RealOf& relation) {
      if (narrow(relation)) return true;
      const auto [earlier, is_first] = reals.try_emplace(resolve(relation.whole), relation.real);
      return !is_first && unify(earlier->second, relation.real);
    });
  }
}

}  // namespace tiezip
