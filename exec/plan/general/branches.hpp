#pragma once

#include "exec/plan/general/bodies.hpp"

namespace tiezip::general {

// A plan computes both branches of an `if` on the data. This gives the same outputs, with the branch that is
// not taken made harmless: its exact products and powers get a 0 as their last operand, and two calls that
// are never both needed become one call on selected arguments. `is_needed` is the body's last input.
Row tame_branches(Graph& graph, Bodies& bodies, const Row& outputs, Id is_needed);

}  // namespace tiezip::general
