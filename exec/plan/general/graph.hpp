#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "exec/plan/editing.hpp"

namespace tiezip::general {

// A node's number. Its operands have lower ones.
using Id = std::size_t;
using Row = std::vector<Id>;

// A column as an expression, or a call.
struct Node {
  enum class Form {
    Constant,  // `constant` throughout
    Position,
    Root,    // of order 2^index
    Apply,   // `op`, on operands of this level
    Input,   // number `index` of the function
    View,    // of the one operand, by `bits` and `origin`
    Join,    // of two operands, in the bit `index`
    Call,    // of signature number `index`; it is no column
    Result,  // number `index` of the one operand, a call
  };
  Form form = Form::Constant;
  Slot slot;
  std::size_t index = 0;
  Row operands;
  Op op = Op::If;
  Value constant;
  std::vector<int> bits;
  std::uint64_t origin = 0;

  bool is(Form other) const { return form == other; }
  bool is(Op other) const { return is(Form::Apply) && op == other; }
  // Whether a formula computes it.
  bool is_pointwise() const { return form <= Form::Apply; }
  friend bool operator==(const Node&, const Node&) = default;
};

// Hash-consed nodes. Each maker folds what it can, so a function that only moves index bits comes out as one
// view, and a condition on levels as a constant.
class Graph {
 public:
  const Node& operator[](Id id) const { return nodes_[id]; }
  int level(Id id) const { return nodes_[id].slot.level; }

  Id constant(const Value& value, Slot slot);
  Id zero(Slot slot) { return constant(Value::zero(slot.atom), slot); }
  Id boolean(bool value) { return constant(Value::of(value), {Base::Bool, 0}); }
  Id input(std::size_t index, Slot slot) { return intern({Node::Form::Input, slot, index}); }
  Id position(Slot slot);
  Id root(int order, Slot slot);
  // Operands of level 0 are repeated beside longer ones.
  Id apply(Op op, Type atom, Row operands);
  Id choose(Id condition, Id yes, Id no) {
    return apply(Op::If, nodes_[yes].slot.atom, {condition, yes, no});
  }
  Id view(Id read, std::vector<int> bits, std::uint64_t origin);
  Id half(Id list, int bit, std::size_t side);
  // A column of that level as it is; one of level 0 repeated.
  Id repeat(Id column, int level);
  // Throws Error past the limit on levels.
  Id join(int bit, Id low, Id high);
  Id call(std::size_t signature, Row arguments);
  Id result(Id call, std::size_t index, Slot slot) {
    return intern({Node::Form::Result, slot, index, {call}});
  }

  // The scalar that a column repeats, if it plainly does.
  std::optional<Id> scalar_of(Id column);
  // Whether it is an exact product, power or shift that could pass the limit on integers.
  bool may_explode(const Node& node) const;

  // In ascending order. Does not look inside those for which `enter` is false.
  Row reachable(const Row& roots, const std::function<bool(Id)>& enter = {}) const;
  // The node with other operands.
  Id rebuild(Id id, Row operands);
  // The roots with these nodes replaced, all at once.
  Row substitute(const Row& roots, std::unordered_map<Id, Id> replacements);
  // Every output must be pointwise in the inputs.
  Formula formula(const Row& inputs, const Row& outputs) const;

 private:
  Id intern(Node node);
  std::optional<Id> fold(Op op, Type atom, const Row& operands);
  Node as_view(Id column) const;

  std::deque<Node> nodes_;
  std::unordered_multimap<std::size_t, Id> by_hash_;
};

}  // namespace tiezip::general
