#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tiezip {

// Such as `1 list` or `2 lists`.
inline std::string counted(std::uint64_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace tiezip
