#pragma once

#include <span>

#include "rewriter/syntax/lexer.hpp"

// What to write in place of the habits of Haskell, Python and C. Each is asked only about text that is
// already known to be wrong, and is empty if it has nothing to say.
namespace tiezip {

// For a declaration that does not parse.
std::string remedy_for_habit(std::span<const Token> declaration);

std::string_view remedy_for_foreign_name(std::string_view name);

// Our name for a type of C or NumPy.
std::string type_for_foreign_name(std::string_view name);

}  // namespace tiezip
