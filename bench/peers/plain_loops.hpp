#pragma once

#include <cstddef>
#include <cstdint>

// Peers that a user would write, built at -O3 -march=native.
namespace tiezip::bench {

inline constexpr int kMostTileBits = 6;

// The squares that a bit reversal transposes.
struct Tiles {
  int bits = 0;              // of a side
  bool is_buffered = false;  // whether each is first copied to a packed array
};

std::size_t reversed(std::size_t index, int bits);

void plain_copy(const char* in, char* out, std::size_t size, int threads);
void plain_bit_reversal(const double* in, double* out, int level, Tiles tiles, int threads);
void plain_wht(const float* in, float* out, std::size_t size, int threads);
void plain_haar(const float* in, float* out, std::size_t size);
// Modulo 998244353, for all the points at once.
void plain_dft(const std::uint32_t* in, std::uint32_t* out, std::size_t size);
// Returns the carry.
bool plain_add(const bool* a, const bool* b, bool* sum, std::size_t size);

void standard_scan(const std::uint64_t* in, std::uint64_t* out, std::size_t size);
void standard_total(const std::uint64_t* in, std::uint64_t* out, std::size_t size);
void standard_sort(const std::int32_t* in, std::int32_t* out, std::size_t size);

}  // namespace tiezip::bench
