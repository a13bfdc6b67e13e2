#pragma once

#include <deque>
#include <stdexcept>
#include <unordered_set>

#include "rewriter/terms/function.hpp"
#include "rewriter/terms/term_table.hpp"

namespace tiezip {

// Thrown for a term whose operands' types or levels do not fit. Checked source never leads to one.
class IllTyped : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

// Makes and owns terms and functions. Each maker checks its operands and works out the type, level and
// lifting, so every term is well typed. None simplifies. A store belongs to one thread at a time.
class TermStore {
 public:
  using Operands = std::span<const Term>;

  // Two variables are the same when name and type are.
  Term variable(const std::string& name, Type type);
  // A literal: atoms become constants, tuples Tuple, and lists ties of singletons. Symbolic atoms give their
  // terms.
  Term constant(const Value& value, Type type);
  Term boolean(bool value) { return constant(Value::of(value), Base::Bool); }
  Term integer(const Integer& value, Type atom) { return constant(number(atom, value), atom); }

  // These four are lifted when an operand is a list where a scalar is expected.
  Term apply(Op op, Operands operands);
  Term convert(Term operand, Type atom);
  Term call(const Function& function, Operands operands);
  Term field(Term tuple, std::size_t index);

  Term tuple(Operands parts);
  // The list of tuples; at least one part is a list.
  Term lifted_tuple(Operands parts);

  Term single(Term scalar);
  Term join(Constructor constructor, Term left, Term right);
  Term half(Constructor constructor, std::size_t side, Term list);
  Term fill(Term scalar, Term list);
  // Inv, First, Last, Roots or Twiddles.
  Term primitive(Kind kind, Term list);
  // Len or Iota, counted in `atom`.
  Term count(Kind kind, Term list, Type atom);

  Term apply(Op op, std::initializer_list<Term> operands) { return apply(op, Operands(operands)); }
  Term call(const Function& function, std::initializer_list<Term> operands) {
    return call(function, Operands(operands));
  }
  Term tuple(std::initializer_list<Term> parts) { return tuple(Operands(parts)); }

  // `term` with other operands. A lifted term stays so while any of them is a list.
  Term rebuild(Term term, Operands operands);

  // Keeps a function at a fixed address. Its clauses may be filled in afterwards, so that they can call it.
  Function& add_function(Function function) { return functions_.emplace_back(std::move(function)); }

  std::size_t size() const { return table_.size(); }

 private:
  struct ValueHash {
    std::size_t operator()(const Value& value) const { return value.hash(); }
  };

  Term make(Kind kind, Type type, Operands operands, std::uint8_t detail = 0, std::size_t index = 0);
  // Lifts over the lists among the operands, if there are any.
  Term make_pointwise(TermNode head, Operands operands);
  Term tie_all(std::span<const Value> items, Type element);

  TermTable table_;
  std::unordered_set<std::string> names_;
  std::unordered_set<Value, ValueHash> values_;
  std::deque<Function> functions_;
};

}  // namespace tiezip
