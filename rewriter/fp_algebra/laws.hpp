#pragma once

#include "rewriter/rules/axioms.hpp"

namespace tiezip::fp {

// Two functions that agree on every object, where one that does not end counts as giving ⊥.
//
// `k` is any constant, `s` any selector, and another name any function. `X, …` is X for each i from 1 to n.
// The condition is of clauses joined by `and`, about the objects that the two sides are applied to:
//
//   total F            F ends on them, and does not give ⊥
//   total F beside G   likewise, on those on which G does so
//   total F after G    likewise, on whatever G gives of any object
//   sequence F         F gives a sequence or ⊥; `nonempty F` and `truth F` are alike
struct Law {
  std::string_view name;
  std::string_view equation;
  std::string_view condition = {};
  // Simplify is applied first, Expand when none of those is left, and Other only on demand.
  Role role = Role::Simplify;

  bool has_many() const { return equation.find("…") != std::string_view::npos; }
  bool has_selector() const { return equation.starts_with("s:"); }
  // The equation with its condition.
  std::string statement() const;
};

// In the order in which they are tried.
std::span<const Law> laws();

// Part of a law, for one n and one s.
std::string spelt_out(std::string_view text, std::size_t n, std::size_t s);

}  // namespace tiezip::fp
