#pragma once

#include <string_view>

// Rows of text that are several values to one reader and a single number to another.
namespace tiezip {

// As 1,5 and 1,5e3 may be, or 1,500.25, 1 500, 1.500,25 and 1,23,456.
bool may_be_one_number(std::string_view row);

// Whether `line` has a name for each of the `width` values of `row`, and is no title such as "Total price".
bool names_columns(std::string_view line, std::string_view row, std::size_t width);

}  // namespace tiezip
