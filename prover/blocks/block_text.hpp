#pragma once

#include "prover/blocks/outline.hpp"

namespace tiezip {

// The `proof` block that the kernel accepts under the theorem.
std::string block_text(const outline::Outline& outline);

}  // namespace tiezip
