#pragma once

#include <cstdint>
#include <limits>

namespace tiezip::cube {

// Of rounds or messages. Sums and products stop at kCountless rather than wrap.
using Count = std::uint64_t;

inline constexpr Count kCountless = std::numeric_limits<Count>::max();

constexpr Count sum(Count a, Count b) { return a > kCountless - b ? kCountless : a + b; }
constexpr Count product(Count a, Count b) { return b != 0 && a > kCountless / b ? kCountless : a * b; }

}  // namespace tiezip::cube
