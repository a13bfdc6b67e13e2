#pragma once

#include <map>

#include "rewriter/evaluate/evaluator.hpp"
#include "rewriter/terms/abstraction.hpp"
#include "rewriter/terms/statement.hpp"

namespace tiezip {

// The values of the scalar types that have few: bool, abstract types and tuples of them.
class Carrier {
 public:
  // Each abstract type has the labels 0 ... size - 1, or every integer if `size` is 0.
  explicit Carrier(std::size_t size = 0) : size_(size) {}

  std::size_t size() const { return size_; }
  // 0 if there are too many to list.
  std::size_t count(Type scalar) const;
  Value at(Type scalar, std::size_t index) const;
  // Nothing for a symbolic value.
  std::optional<std::size_t> index_of(Type scalar, const Value& value) const;

 private:
  std::size_t size_;
};

// A concrete function: a definition, or else its result for each tuple of arguments in the carrier's order.
struct Meaning {
  Abstraction definition;
  std::vector<Value> table;
};

// A value for each name that a statement quantifies.
struct World {
  Carrier carrier;
  Assignment variables;
  std::map<const Function*, Meaning> functions;
};

// The variables x, y, z, ... for a definition of `function`.
std::vector<Term> parameters_for(TermStore& store, const Function& function);

// Source text that defines `function`. A table takes one line for each row.
std::string to_source(const Function& function, const Meaning& meaning, const Carrier& carrier);

// The world that a model from Z3 describes. `lists` has the symbolic elements that the model gives values to.
World world_of_model(TermStore& store, const Statement& statement, const Assignment& lists,
                     const Assignment& model, Budget& budget);

}  // namespace tiezip
