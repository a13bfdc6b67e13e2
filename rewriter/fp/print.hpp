#pragma once

#include "rewriter/fp/program.hpp"

namespace tiezip::fp {

// Each gives text that the parser reads back. Throws Error for an object whose text is past the limit.
std::string to_source(const Object& object);
std::string to_source(const Expr& function);
// The definitions, one to a line.
std::string to_source(const Program& program);

// The start of an object, for a message.
std::string abridged(const Object& object, std::size_t length = 60);

}  // namespace tiezip::fp
