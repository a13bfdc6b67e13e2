#pragma once

#include "rewriter/values/type.hpp"

namespace tiezip {

// Stores w^0 ... w^(count-1) in `powers`, an array laid out as storage.hpp says, where w is the root of unity
// of order 2^order_level in `atom`. Quarter turns are exact, and other floats are within one rounding.
// Throws Error if a modulus has no such root.
void fill_roots(Type atom, int order_level, void* powers, std::size_t count);

}  // namespace tiezip
