#pragma once

#include <cstddef>

// Peers that a user would write, built at -O3 -march=native.
namespace tiezip::bench {

void plain_wht(const float* in, float* out, std::size_t size);

}  // namespace tiezip::bench
