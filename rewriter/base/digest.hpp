#pragma once

#include <string>
#include <string_view>

namespace tiezip {

// A 128-bit hash in hexadecimal, for naming cache entries.
std::string digest(std::string_view bytes);

}  // namespace tiezip
