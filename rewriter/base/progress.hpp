#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace tiezip {

// Told, by one thread at a time, how far a long task has come. A total of 0 means that it is unknown.
using Progress = std::function<void(std::string_view task, std::uint64_t done, std::uint64_t total)>;

inline void no_progress(std::string_view /*task*/, std::uint64_t /*done*/, std::uint64_t /*total*/) {}

}  // namespace tiezip
