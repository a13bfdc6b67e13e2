#pragma once

#include <cstdint>

#include "rewriter/base/limits.hpp"

// Each stands in docs/limits.md too.
namespace tiezip::limits {

inline constexpr std::size_t kFpParts = 10000;
inline constexpr std::size_t kFpDepth = 500000;
inline constexpr std::uint64_t kFpTurns = 50000000;
inline constexpr std::uint64_t kFpLoopWords = std::uint64_t{1} << 36;
inline constexpr std::int64_t kFpObjectBytes = std::int64_t{1} << 30;
inline constexpr std::size_t kFpTextBytes = std::size_t{1} << 28;
inline constexpr std::size_t kTreeProcessors = 4095;

}  // namespace tiezip::limits
