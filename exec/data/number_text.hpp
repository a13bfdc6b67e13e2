#pragma once

#include <optional>
#include <string_view>

#include "exec/data/column.hpp"
#include "rewriter/specialise/specialiser.hpp"

namespace tiezip {

// The kind of atom that `text` spells, if any: true, -3, 0xff, 1/2, 1.5e3, nan, 1+2j or 1.5 - 2i.
std::optional<InputHint::Written> written_kind(std::string_view text);

// Stores the atom that `text` spells, which must be one. False if the column's type does not hold it.
bool store_number(std::string_view text, Column& column, std::size_t index);

}  // namespace tiezip
