#include "bench/plain_loops.hpp"

namespace tiezip::bench {
namespace {

// The recursion ends at a size that the compiler unrolls, as calls would otherwise take most of the time.
constexpr std::size_t kUnrolled = 64;

void butterflies(float* __restrict low, float* __restrict high, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const float sum = low[i] + high[i];
    high[i] = low[i] - high[i];
    low[i] = sum;
  }
}

template <std::size_t Size>
void short_wht(const float* __restrict in, float* __restrict out) {
  if constexpr (Size == 1) {
    *out = *in;
  } else {
    short_wht<Size / 2>(in, out);
    short_wht<Size / 2>(in + Size / 2, out + Size / 2);
    butterflies(out, out + Size / 2, Size / 2);
  }
}

}  // namespace

void plain_wht(const float* in, float* out, std::size_t size) {
  if (size == kUnrolled) return short_wht<kUnrolled>(in, out);
  if (size == 1) return short_wht<1>(in, out);
  plain_wht(in, out, size / 2);
  plain_wht(in + size / 2, out + size / 2, size / 2);
  butterflies(out, out + size / 2, size / 2);
}

}  // namespace tiezip::bench
