#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "rewriter/base/source.hpp"
#include "rewriter/terms/term.hpp"

namespace tiezip {

// How a call of a specialised function is written: `scan (+) _` has its function argument put in, and a
// hole for each parameter that is left.
struct Spelling {
  enum class Form {
    Name,         // text
    Hole,         // the next operand of the call
    Application,  // parts[0] applied to the other parts
    Tuple,
    Composition,  // parts[0] . parts[1]
    Choice        // if parts[0] then parts[1] else parts[2]
  };
  Form form = Form::Name;
  std::string text;
  Span origin;  // where a name is defined; nowhere for an operator, a primitive or a quantified function
  std::vector<Spelling> parts;
};

struct Binding {
  std::string name;
  Term term;
};

// One equation `f patterns = body`. Patterns are made of Single, Join and distinct variables, and the levels
// in their types are the clause's only condition: literal patterns have become Op::If in the body.
struct Clause {
  std::vector<Term> patterns;
  Term body;
  std::vector<Binding> bindings;  // the names that `where` gave to terms
  Span span;
};

// A definition specialised to its function arguments, element types and shapes, but general in its levels.
// At all levels that its parameters allow, exactly one clause applies, and recursion ends.
struct Function {
  std::string name;
  Spelling spelling;
  std::vector<Type> parameters;  // scalars and lists
  Type result;
  std::vector<Clause> clauses;
  bool is_recursive = false;  // directly or through others
  bool is_opaque = false;     // a scalar function of which no proof may know anything: it has no clauses
  // A `partial` function is opaque, since its recursion need not end. Only those who run it read its
  // equation.
  bool is_partial = false;
  Clause equation;

  bool is_quantified() const { return is_opaque && !is_partial; }
  // What a run follows.
  std::span<const Clause> equations() const { return is_partial ? std::span(&equation, 1) : clauses; }
  // Only such a function is lifted over lists.
  bool is_scalar() const { return result.is_scalar() && std::ranges::all_of(parameters, &Type::is_scalar); }
};

}  // namespace tiezip
