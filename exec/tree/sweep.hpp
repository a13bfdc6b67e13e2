#pragma once

#include <optional>

#include "rewriter/fp/flow.hpp"

namespace tiezip::tree {

// Consecutive parallel forms, (in h):(aa g):(aa f):source, through which an item goes on one processor. Any
// of them may be missing.
struct Sweep {
  const fp::Object& x;
  const fp::Expr* source = nullptr;  // distl, distr or a construction; without one the items are those of x
  std::span<const fp::Expr> maps;    // the `aa` forms
  const fp::Expr* inserted = nullptr;
  std::size_t size = 0;
  std::vector<fp::Object> values;  // of the items, after the maps

  // The longest one at the end of a composition, if it has two items or more.
  static std::optional<Sweep> at(std::span<const fp::Expr> chain, const fp::Object& x);

  std::size_t functions() const { return (source ? 1 : 0) + maps.size() + (inserted ? 1 : 0); }
  bool is_construction() const { return source && source->form == fp::Form::Construct; }
  // The item as it is made, unless it is part of a construction.
  fp::Object item(std::size_t index) const;
  double weight_of(std::size_t index, const fp::Flow& flow) const;
};

// A guess at the steps of a function, from its grain and the size of its argument.
double weight_of(const fp::Expr& f, const fp::Object& x, const fp::Flow& flow);

}  // namespace tiezip::tree
