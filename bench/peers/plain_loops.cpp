#include "bench/peers/plain_loops.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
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

void recursive_wht(const float* in, float* out, std::size_t size) {
  if (size == kUnrolled) return short_wht<kUnrolled>(in, out);
  if (size == 1) return short_wht<1>(in, out);
  recursive_wht(in, out, size / 2);
  recursive_wht(in + size / 2, out + size / 2, size / 2);
  butterflies(out, out + size / 2, size / 2);
}

// Calls work(first, end) on even shares of the numbers below `count`.
template <class Work>
void share(std::size_t count, int threads, Work work) {
  if (threads == 1) return work(0, count);
#pragma omp parallel for num_threads(threads)
  for (int part = 0; part < threads; ++part) work(count * part / threads, count * (part + 1) / threads);
}

constexpr auto kReversedBytes = [] {
  std::array<std::uint8_t, 256> table{};
  for (int i = 1; i < 256; ++i) table[i] = table[i / 2] / 2 + i % 2 * 128;
  return table;
}();

template <int Bits>
void reverse_tile(const double* __restrict in, double* __restrict out, std::size_t stride, bool is_buffered) {
  constexpr std::size_t kSide = 1 << Bits;
  const auto flip = [](std::size_t i) -> std::size_t { return kReversedBytes[i] >> (8 - Bits); };
  const auto transpose = [&](const double* from, std::size_t from_stride) {
    for (std::size_t row = 0; row < kSide; ++row) {
#pragma GCC unroll 64
      for (std::size_t column = 0; column < kSide; ++column)
        out[row * stride + column] = from[flip(column) * from_stride + flip(row)];
    }
  };
  if (!is_buffered) return transpose(in, stride);
  alignas(64) double packed[kSide * kSide];
  for (std::size_t row = 0; row < kSide; ++row) std::copy_n(in + row * stride, kSide, packed + row * kSide);
  transpose(packed, kSide);
}

template <int Bits>
void reverse_tiles(const double* in, double* out, int level, Tiles tiles, int threads) {
  if constexpr (Bits < kMostTileBits) {
    if (Bits < tiles.bits) return reverse_tiles<Bits + 1>(in, out, level, tiles, threads);
  }
  const int middle = level - 2 * Bits;
  share(std::size_t{1} << middle, threads, [&](std::size_t first, std::size_t end) {
    for (std::size_t tile = first; tile < end; ++tile) {
      reverse_tile<Bits>(in + (reversed(tile, middle) << Bits), out + (tile << Bits),
                         std::size_t{1} << (level - Bits), tiles.is_buffered);
    }
  });
}

}  // namespace

std::size_t reversed(std::size_t index, int bits) {
  std::size_t all = 0;
  for (int byte = 0; byte < 4; ++byte) all = all << 8 | kReversedBytes[index >> 8 * byte & 255];
  return all >> (32 - bits);
}

void plain_copy(const char* in, char* out, std::size_t size, int threads) {
  share(size, threads,
        [=](std::size_t first, std::size_t end) { std::memcpy(out + first, in + first, end - first); });
}

void plain_bit_reversal(const double* in, double* out, int level, Tiles tiles, int threads) {
  reverse_tiles<0>(in, out, level, tiles, threads);
}

void plain_wht(const float* in, float* out, std::size_t size, int threads) {
  const std::size_t parts = std::min<std::size_t>(std::bit_ceil<unsigned>(threads), size);
  const std::size_t length = size / parts;
  share(parts, threads, [=](std::size_t first, std::size_t end) {
    for (std::size_t part = first; part < end; ++part)
      recursive_wht(in + part * length, out + part * length, length);
  });
  for (std::size_t half = length; half < size; half *= 2) {
    share(half, threads, [=](std::size_t first, std::size_t end) {
      for (float* low = out + first; low < out + size; low += 2 * half)
        butterflies(low, low + half, end - first);
    });
  }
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
