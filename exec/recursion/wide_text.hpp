#pragma once

#include "exec/recursion/flat_body.hpp"

namespace tiezip::recursion {

// The Kernels that take a batch through definition N on vectors. `wide_N_G` packs the arguments of group G,
// and the one after the last group's gives the results.
std::string wide_text(const Program& program, std::size_t number, const FlatBody& body, int lane_bits);

// For a body that is a sum, the Kernels `sum_N_G`. They only pack, and the first adds up the body's own
// parts.
std::string sum_text(const Program& program, std::size_t number, const FlatBody& body, int lane_bits);

}  // namespace tiezip::recursion
