#pragma once

#include <functional>
#include <span>
#include <string>

#include "rewriter/values/value.hpp"

namespace tiezip {

struct Function;

enum class Constructor : std::uint8_t { Tie, Zip };

constexpr Constructor other(Constructor constructor) {
  return constructor == Constructor::Tie ? Constructor::Zip : Constructor::Tie;
}

enum class Kind : std::uint8_t {
  Variable,
  Constant,  // an atom
  Apply,     // op() on atoms. Op::If also chooses between two whole lists or tuples of one type
  Call,      // function() on scalars and lists
  Tuple,
  Field,   // part index() of a tuple
  Single,  // [x]
  Join,    // p | q or p >< q, by constructor()
  Half,    // the left (index() 0) or right (1) operand of a list seen as made by constructor()
  Fill,    // a scalar, repeated as long as a list
  Inv,
  First,
  Last,
  Len,
  Iota,
  Roots,
  Twiddles
};

// What TermStore keeps for a term. Its operands follow it in memory.
struct TermNode {
  Kind kind;
  bool is_lifted;
  bool has_variables;
  std::uint8_t detail;  // an Op or a Constructor
  std::uint32_t index;
  std::uint32_t id;
  std::uint32_t depth;
  std::uint32_t arity;
  bool is_literal;
  Type type;
  const void* payload;  // a name, a Value or a Function
};

// An immutable typed term, owned by a TermStore. Equal terms of one store are the same handle.
class Term {
 public:
  Term() = default;
  explicit Term(const TermNode* node) : node_(node) {}
  explicit operator bool() const { return node_ != nullptr; }

  Kind kind() const { return node_->kind; }
  bool is(Kind kind) const { return node_->kind == kind; }
  bool is(Op op) const { return is(Kind::Apply) && this->op() == op; }
  bool is(Constructor constructor) const { return is(Kind::Join) && this->constructor() == constructor; }
  Type type() const { return node_->type; }
  Level level() const { return node_->type.level(); }
  // An Apply, Call, Tuple or Field that works element by element on the lists among its operands, with the
  // scalars beside them repeated.
  bool is_lifted() const { return node_->is_lifted; }

  std::span<const Term> operands() const { return {reinterpret_cast<const Term*>(node_ + 1), node_->arity}; }
  Term operator[](std::size_t i) const { return operands()[i]; }

  Op op() const { return static_cast<Op>(node_->detail); }
  Constructor constructor() const { return static_cast<Constructor>(node_->detail); }
  std::size_t index() const { return node_->index; }
  const std::string& name() const { return *static_cast<const std::string*>(node_->payload); }
  const Value& value() const { return *static_cast<const Value*>(node_->payload); }
  const Function& function() const { return *static_cast<const Function*>(node_->payload); }

  // Counts the store's terms in the order made, so an operand's is below its parent's.
  std::uint32_t id() const { return node_->id; }
  std::uint32_t depth() const { return node_->depth; }
  bool has_variables() const { return node_->has_variables; }
  // A constant, or a list of constants that is written out in full.
  bool is_literal() const { return node_->is_literal; }
  const TermNode* node() const { return node_; }

  friend bool operator==(Term, Term) = default;
  friend std::strong_ordering operator<=>(Term a, Term b) { return a.id() <=> b.id(); }

 private:
  const TermNode* node_ = nullptr;
};

}  // namespace tiezip

template <>
struct std::hash<tiezip::Term> {
  std::size_t operator()(tiezip::Term term) const noexcept { return term.id(); }
};
