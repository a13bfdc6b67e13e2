#pragma once

#include <cstddef>
#include <cstdint>

// Peers that a user would write, built at -O3 -march=native.
namespace tiezip::bench {

void plain_wht(const float* in, float* out, std::size_t size);
void plain_haar(const float* in, float* out, std::size_t size);
// Modulo 998244353, for all the points at once.
void plain_dft(const std::uint32_t* in, std::uint32_t* out, std::size_t size);
// Returns the carry.
bool plain_add(const bool* a, const bool* b, bool* sum, std::size_t size);

void standard_scan(const std::uint64_t* in, std::uint64_t* out, std::size_t size);
void standard_total(const std::uint64_t* in, std::uint64_t* out, std::size_t size);
void standard_sort(const std::int32_t* in, std::int32_t* out, std::size_t size);

}  // namespace tiezip::bench
