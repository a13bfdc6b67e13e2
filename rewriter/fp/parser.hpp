#pragma once

#include "rewriter/fp/program.hpp"

// Each throws Error, and needs a deep stack.
namespace tiezip::fp {

// The definitions of a .fp file. Its main function is `id`.
Program parse_program(Source source);

// A function that may call the program's definitions. The program keeps the source alive.
Expr parse_function(Program& program, Source source);

// A function, or the two sides of an equation `f = g`. A call of what the program does not define has the
// index kUndefinedName, and cannot be evaluated.
inline constexpr std::size_t kUndefinedName = SIZE_MAX;
std::vector<Expr> parse_sides(Program& program, Source source);

Object parse_object(const Source& source);

}  // namespace tiezip::fp
