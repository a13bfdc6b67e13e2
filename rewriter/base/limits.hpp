#pragma once

#include <cstddef>

// Each limit stands in docs/limits.md too. Passing one is an Error.
namespace tiezip::limits {

inline constexpr std::size_t kSourceBytes = std::size_t{64} << 20;
inline constexpr int kNesting = 2000;
inline constexpr int kImportDepth = 200;
inline constexpr unsigned kTermDepth = 20000;
inline constexpr int kLevel = 40;
inline constexpr int kEvaluatedLevel = 26;
inline constexpr std::size_t kIntegerBits = std::size_t{1} << 28;
inline constexpr std::size_t kTypeSize = 2000;
inline constexpr std::size_t kFunctionArgumentSize = 500;
inline constexpr std::size_t kSpecialisations = 100000;
inline constexpr std::size_t kRecursionBytes = std::size_t{1} << 30;

}  // namespace tiezip::limits
