#include "bench/plain_loops.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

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

void plain_haar(const float* in, float* out, std::size_t size) {
  static std::vector<float> spare;
  spare.resize(size);
  for (std::size_t half = size / 2; half > 0; half /= 2) {
    float* means = spare.data() + half;
    for (std::size_t i = 0; i < half; ++i) {
      const float even = in[2 * i];
      const float odd = in[2 * i + 1];
      means[i] = (even + odd) / 2;
      out[half + i] = (even - odd) / 2;
    }
    in = means;
  }
  *out = *in;
}

void plain_dft(const std::uint32_t* in, std::uint32_t* out, std::size_t size) {
  constexpr std::uint64_t kPrime = 998244353;
  constexpr std::uint64_t kGenerator = 3;
  std::uint64_t root = 1;
  for (std::uint64_t rest = (kPrime - 1) / size, square = kGenerator; rest > 0;
       rest /= 2, square = square * square % kPrime) {
    if (rest % 2 == 1) root = root * square % kPrime;
  }
  std::vector<std::uint32_t> points(size, 1);
  for (std::size_t i = 1; i < size; ++i) points[i] = points[i - 1] * root % kPrime;
  std::fill_n(out, size, 0);
  for (std::size_t power = size; power-- > 0;) {
    for (std::size_t i = 0; i < size; ++i) out[i] = (std::uint64_t{out[i]} * points[i] + in[power]) % kPrime;
  }
}

bool plain_add(const bool* a, const bool* b, bool* sum, std::size_t size) {
  int carry = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const int total = a[i] + b[i] + carry;
    sum[i] = total % 2 == 1;
    carry = total / 2;
  }
  return carry == 1;
}

void standard_scan(const std::uint64_t* in, std::uint64_t* out, std::size_t size) {
  std::inclusive_scan(in, in + size, out);
}

void standard_total(const std::uint64_t* in, std::uint64_t* out, std::size_t size) {
  *out = std::reduce(in, in + size);
}

void standard_sort(const std::int32_t* in, std::int32_t* out, std::size_t size) {
  std::sort(out, std::copy_n(in, size, out));
}

}  // namespace tiezip::bench
