#pragma once

#include "rewriter/fp/program.hpp"

// Each throws Error, and needs a deep stack.
namespace tiezip::fp {

// The definitions of a .fp file. Its main function is `id`.
Program parse_program(Source source);

// A function that may call the program's definitions. The program keeps the source alive.
Expr parse_function(Program& program, Source source);

Object parse_object(const Source& source);

}  // namespace tiezip::fp
