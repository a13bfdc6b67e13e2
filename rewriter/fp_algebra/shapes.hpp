#pragma once

#include "rewriter/fp_algebra/function_terms.hpp"

namespace tiezip::fp {

// What is known of an object other than ⊥.
struct Shape {
  enum class Sort : std::uint8_t { Any, Number, Truth, Sequence };
  Sort sort = Sort::Any;
  std::size_t least = 0;  // items; none unless it is a sequence
  bool is_exact = false;  // it has just that many
  // One for each item if it is exact, and else one for them all. Null unless it is a sequence.
  std::shared_ptr<const std::vector<Shape>> items;
};

// What a function does with each object of some shape.
struct Outcome {
  Shape shape;            // of its values other than ⊥
  bool is_total = false;  // it ends, and never gives ⊥
};

// It errs towards knowing nothing: of undefined names, recursions, loops and very large functions. Given
// `beside`, it considers only the objects on which that function has a value other than ⊥.
Outcome outcome_of(FunctionTerms& terms, Term function, const Shape& argument, Term beside = {});

}  // namespace tiezip::fp
