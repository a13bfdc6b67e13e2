#pragma once

#include <string>

#include "rewriter/terms/term.hpp"

namespace tiezip::coq {

// How Coq writes an operator on bools or ints.
struct NativeOperator {
  std::string_view function;  // empty if the library lacks it
  std::string_view infix;
};

NativeOperator native_operator(Term apply);

// What follows the type's name in the name of an operator, as in complex_add.
std::string_view operator_word(Op op);

// Whether type_library() defines the operator of the term.
bool is_in_type_library(Term apply);

}  // namespace tiezip::coq
