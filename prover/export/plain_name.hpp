#pragma once

#include <string>

namespace tiezip {

// An identifier as like `name` as it can be: of ASCII, Latin, Greek and Cyrillic letters, digits, _ and '.
// Other characters are spelt in hexadecimal. Two names may give the same one.
std::string plain_name(const std::string& name);

}  // namespace tiezip
