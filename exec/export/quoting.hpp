#pragma once

#include <string>
#include <string_view>

// Users' text stays text in what is written.
namespace tiezip {

// With its quotes. Bytes that are not UTF-8 are replaced.
std::string json_string(std::string_view text);
// For an element or an attribute. XML has no way to write most control characters.
std::string xml_text(std::string_view text);
// A C string literal of the same bytes, in ASCII. It is safe in a // comment too.
std::string c_string(std::string_view bytes);

}  // namespace tiezip
