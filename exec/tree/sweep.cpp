#include "exec/tree/sweep.hpp"

namespace tiezip::tree {
namespace {

using fp::Expr;
using fp::Form;
using fp::Object;
using fp::Primitive;

constexpr std::size_t kMostMaps = 32;
// Nothing tells how long a recursion runs, so it counts as long.
constexpr double kWeightOfRepeating = 10000;

// Roughly its atoms: the first item of a long sequence stands for all.
double size_of(const Object& x, int depth = 4) {
  if (x.size() == 0) return 1;
  if (depth == 0) return x.size();
  if (x.size() > 3) return x.size() * size_of(x[0], depth - 1);
  double size = 0;
  for (const Object& item : x.items()) size += size_of(item, depth - 1);
  return size;
}

}  // namespace

std::optional<Sweep> Sweep::at(std::span<const Expr> chain, const Object& x) {
  Sweep sweep{.x = x, .size = x.size()};
  const Expr& last = chain.back();
  const bool distributes = last.is(Primitive::Distl) || last.is(Primitive::Distr);
  if (last.form == Form::Construct) sweep.size = last.parts.size();
  if (distributes) sweep.size = x.size() == 2 ? x[last.is(Primitive::Distl) ? 1 : 0].size() : 0;
  if (distributes || last.form == Form::Construct) {
    sweep.source = &last;
    chain = chain.first(chain.size() - 1);
  }
  std::size_t rest = chain.size();
  while (rest > 0 && chain[rest - 1].form == Form::ApplyToAll && chain.size() - rest < kMostMaps) --rest;
  sweep.maps = chain.subspan(rest);
  if (rest > 0 && chain[rest - 1].form == Form::Insert && sweep.size > 2)
    sweep.inserted = &chain[rest - 1].parts[0];
  if (sweep.size < 2 || sweep.functions() == 0 || (distributes && sweep.maps.empty())) return std::nullopt;
  return sweep;
}

Object Sweep::item(std::size_t index) const {
  if (!source) return x[index];
  return source->is(Primitive::Distl) ? Object::pair(x[0], x[1][index]) : Object::pair(x[0][index], x[1]);
}

double Sweep::weight_of(std::size_t index, const fp::Flow& flow) const {
  const Object argument = is_construction() ? x : item(index);
  double weight = is_construction() ? tree::weight_of(source->parts[index], x, flow) : 0;
  for (const Expr& map : maps) weight += tree::weight_of(map.parts[0], argument, flow);
  return inserted ? weight + tree::weight_of(*inserted, argument, flow) : weight;
}

double weight_of(const Expr& f, const Object& x, const fp::Flow& flow) {
  const fp::Flow::Traits traits = flow.traits_of(f);
  if (traits.may_repeat) return kWeightOfRepeating * size_of(x);
  return traits.visits_items ? traits.grain * size_of(x) : traits.grain;
}

}  // namespace tiezip::tree
