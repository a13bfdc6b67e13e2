#include "exec/plan/general/graph.hpp"

#include <bit>
#include <set>

#include <fmt/core.h>

#include "rewriter/base/error.hpp"
#include "rewriter/base/limits.hpp"

namespace tiezip::general {
namespace {

using enum Node::Form;
constexpr int kRepeat = tiezip::View::kRepeat;

// An exact number past this many bits is left for the run to compute, if it is needed at all.
constexpr int kMostFoldedBits = 4096;

bool is_huge(const Node& constant) {
  if (constant.slot.atom == Base::Int) return constant.constant.as<Integer>().bit_length() > kMostFoldedBits;
  if (constant.slot.atom != Base::Rat) return false;
  const auto fraction = constant.constant.as<Rational>();
  return fraction.numerator().bit_length() + fraction.denominator().bit_length() > kMostFoldedBits;
}

std::uint64_t bit_of(std::size_t bit) { return std::uint64_t{1} << bit; }

}  // namespace

Id Graph::intern(Node node) {
  std::size_t hash = node.constant.hash();
  const auto mix = [&](auto part) { hash = hash * 1000003 + static_cast<std::size_t>(part); };
  std::ranges::for_each(node.operands, mix);
  std::ranges::for_each(node.bits, mix);
  mix(node.slot.level);
  mix(node.index);
  mix(node.origin);
  for (auto [known, end] = by_hash_.equal_range(hash); known != end; ++known) {
    if (nodes_[known->second] == node) return known->second;
  }
  by_hash_.emplace(hash, nodes_.size());
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

Id Graph::constant(const Value& value, Slot slot) { return intern({.slot = slot, .constant = value}); }

Id Graph::position(Slot slot) { return slot.level == 0 ? zero(slot) : intern({Position, slot}); }

Id Graph::root(int order, Slot slot) {
  if (slot.level == 0) return constant(number(slot.atom, Integer(1)), slot);
  return intern({Root, slot, static_cast<std::size_t>(order)});
}

bool Graph::may_explode(const Node& node) const {
  if (!node.slot.atom.is_in({Base::Int, Base::Rat})) return false;
  // A product can double its bits at each level of a recursion.
  if (node.is(Op::Multiply) || node.is(Op::Divide))
    return std::ranges::none_of(node.operands, [&](Id operand) { return nodes_[operand].is(Constant); });
  if (!node.is(Op::Power) && !node.is(Op::ShiftLeft)) return false;
  const Node& exponent = nodes_[node.operands[1]];
  if (!exponent.is(Constant)) return true;
  const auto size = convert(exponent.constant, exponent.slot.atom, Base::Int).as<Integer>();
  if (node.is(Op::Power) && !nodes_[node.operands[0]].is(Constant)) return size > 1 || size < -1;
  return size > kMostFoldedBits || size < -kMostFoldedBits;
}

std::optional<Id> Graph::fold(Op op, Type atom, const Row& operands) {
  if (op == Op::If) {
    const Node& condition = nodes_[operands[0]];
    if (condition.is(Constant)) return operands[condition.constant.as<bool>() ? 1 : 2];
    return operands[1] == operands[2] ? std::optional(operands[1]) : std::nullopt;
  }
  if (op == Op::And || op == Op::Or) {
    if (operands[0] == operands[1]) return operands[0];
    for (const std::size_t side : {0, 1}) {
      const Node& known = nodes_[operands[side]];
      if (known.is(Constant)) return operands[known.constant.as<bool>() == (op == Op::Or) ? side : 1 - side];
    }
  }
  // An int is as wide as any atom, and would halve the lanes of native code.
  if (const Node& first = nodes_[operands[0]]; op == Op::Convert && first.is(Position) &&
                                               first.slot.atom == Base::Int &&
                                               atom.is_in({kMachineIntegers, kRealFloats}))
    return position({atom, first.slot.level});
  std::vector<Type> types;
  std::vector<Value> values;
  for (const Id operand : operands) {
    if (!nodes_[operand].is(Constant) || is_huge(nodes_[operand])) return std::nullopt;
    types.push_back(nodes_[operand].slot.atom);
    values.push_back(nodes_[operand].constant);
  }
  if (may_explode({Apply, {atom}, 0, operands, op})) return std::nullopt;
  return constant(tiezip::apply(op, types, values, atom), {atom, level(operands[0])});
}

Id Graph::apply(Op op, Type atom, Row operands) {
  int longest = 0;
  Row scalars;
  for (const Id operand : operands) {
    longest = std::max(longest, level(operand));
    if (const std::optional<Id> scalar = scalar_of(operand)) scalars.push_back(*scalar);
  }
  if (longest > 0 && scalars.size() == operands.size()) return repeat(apply(op, atom, scalars), longest);
  for (Id& operand : operands) operand = repeat(operand, longest);
  if (const std::optional<Id> folded = fold(op, atom, operands)) return *folded;
  return intern({Apply, {atom, longest}, 0, std::move(operands), op});
}

std::optional<Id> Graph::scalar_of(Id column) {
  const Node& node = nodes_[column];
  const bool repeats = node.is(View) && std::ranges::count(node.bits, kRepeat) == node.slot.level;
  if (node.slot.level == 0 || node.is(Constant) || repeats) return view(column, {}, 0);
  return std::nullopt;
}

Id Graph::view(Id read, std::vector<int> bits, std::uint64_t origin) {
  const Node& node = nodes_[read];
  const Slot slot{node.slot.atom, static_cast<int>(bits.size())};
  if (origin == 0 && bits == bits_in_order(node.slot.level)) return read;
  if (node.is(Constant)) return constant(node.constant, slot);
  if (node.is(Position) && bits.empty())
    return constant(convert(Value::of(origin), Base::U64, slot.atom), slot);
  if (node.is(View)) {
    std::uint64_t start = node.origin;
    for (std::size_t bit = 0; bit < node.bits.size(); ++bit) {
      if ((origin >> bit & 1) != 0 && node.bits[bit] != kRepeat) start ^= bit_of(node.bits[bit]);
    }
    for (int& bit : bits) bit = bit == kRepeat ? bit : node.bits[bit];
    return view(node.operands[0], std::move(bits), start);
  }
  if (const auto joint = static_cast<int>(node.index);
      node.is(Join) && std::ranges::count(bits, joint) == 0) {
    for (int& bit : bits) bit -= bit > joint ? 1 : 0;
    return view(node.operands[origin >> joint & 1], std::move(bits), index_without(origin, joint));
  }
  return intern({.form = View, .slot = slot, .operands = {read}, .bits = std::move(bits), .origin = origin});
}

Id Graph::half(Id list, int bit, std::size_t side) {
  std::vector<int> bits = bits_in_order(level(list));
  std::erase(bits, bit);
  return view(list, std::move(bits), side * bit_of(bit));
}

Id Graph::repeat(Id column, int level) {
  return this->level(column) == level ? column : view(column, std::vector(level, kRepeat), 0);
}

Node Graph::as_view(Id column) const {
  return nodes_[column].is(View) ? nodes_[column]
                                 : Node{.operands = {column}, .bits = bits_in_order(level(column))};
}

Id Graph::join(int bit, Id low, Id high) {
  if (level(low) >= limits::kLevel)
    throw Error(fmt::format("no memory holds a list of more than 2^{} elements", limits::kLevel));
  Node first = as_view(low);
  const Node second = as_view(high);
  const std::uint64_t step = first.origin ^ second.origin;
  const int told_by = step == 0 ? kRepeat : std::countr_zero(step);
  if (first.operands == second.operands && first.bits == second.bits &&
      (step == 0 || (std::has_single_bit(step) && std::ranges::count(first.bits, told_by) == 0))) {
    first.bits.insert(first.bits.begin() + bit, told_by);
    return view(first.operands[0], std::move(first.bits), first.origin);
  }
  return intern({Join, {nodes_[low].slot.atom, level(low) + 1}, static_cast<std::size_t>(bit), {low, high}});
}

Id Graph::call(std::size_t signature, Row arguments) {
  return intern({Call, {}, signature, std::move(arguments)});
}

Row Graph::reachable(const Row& roots, const std::function<bool(Id)>& enter) const {
  std::set<Id> seen;
  for (Row open = roots; !open.empty();) {
    const Id id = open.back();
    open.pop_back();
    if (seen.insert(id).second && (!enter || enter(id)))
      open.insert(open.end(), nodes_[id].operands.begin(), nodes_[id].operands.end());
  }
  return {seen.begin(), seen.end()};
}

Id Graph::rebuild(Id id, Row operands) {
  const Node& node = nodes_[id];
  if (operands == node.operands) return id;
  switch (node.form) {
    case Apply: return apply(node.op, node.slot.atom, std::move(operands));
    case View: return view(operands[0], node.bits, node.origin);
    case Join: return join(static_cast<int>(node.index), operands[0], operands[1]);
    case Call: return call(node.index, std::move(operands));
    default: return result(operands[0], node.index, node.slot);
  }
}

Row Graph::substitute(const Row& roots, std::unordered_map<Id, Id> replacements) {
  const auto replaced = [&](Row row) {
    for (Id& id : row) id = replacements.at(id);
    return row;
  };
  for (const Id id : reachable(roots, [&](Id part) { return !replacements.contains(part); })) {
    if (!replacements.contains(id)) replacements.emplace(id, rebuild(id, replaced(nodes_[id].operands)));
  }
  return replaced(roots);
}

Formula Graph::formula(const Row& inputs, const Row& outputs) const {
  Formula made;
  std::unordered_map<Id, std::size_t> input_places;
  for (const Id input : inputs) {
    input_places.emplace(input, made.inputs.size());
    made.inputs.push_back(nodes_[input].slot.atom);
  }
  std::unordered_map<Id, std::size_t> places;
  for (const Id id : reachable(outputs, [&](Id part) { return !input_places.contains(part); })) {
    const Node& node = nodes_[id];
    Instruction instruction{.type = node.slot.atom};
    if (input_places.contains(id)) {
      instruction.form = Instruction::Form::Input;
      instruction.index = input_places[id];
    } else if (node.is(Apply)) {
      instruction.form = Instruction::Form::Apply;
      instruction.op = node.op;
      for (const Id operand : node.operands) instruction.operands.push_back(places.at(operand));
    } else if (node.is(Constant)) {
      instruction.constant = node.constant;
    } else if (node.is_pointwise()) {
      instruction.form = node.is(Root) ? Instruction::Form::Root : Instruction::Form::Position;
      instruction.index = node.index;
    } else {
      throw std::logic_error("a formula reads a column that it is not given");
    }
    places[id] = made.code.size();
    made.code.push_back(std::move(instruction));
  }
  for (const Id output : outputs) made.outputs.push_back(places.at(output));
  return made;
}

}  // namespace tiezip::general
