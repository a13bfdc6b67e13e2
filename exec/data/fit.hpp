#pragma once

#include "exec/data/column.hpp"

namespace tiezip {

// Converts the first `count` atoms of `from` into `to`, from `place` on. Gives the number before the first
// that the new type does not hold. A float may round but not overflow, a modP takes the residue of an integer
// or a fraction, and any other type must keep the value.
std::size_t fit_atoms(const Column& from, std::size_t count, Column& to, std::size_t place);

}  // namespace tiezip
