#pragma once

#include <optional>

#include "exec/native/target.hpp"
#include "exec/plan/plan.hpp"

namespace tiezip::native {

// To exchange across a vector's lanes, a sweep trades them for other dimensions. Where a stage ends so and
// the next begins so, as in a convolution that reverses no bits, the list between them stays as it was
// traded. Empty if there are no such stages.
std::optional<Plan> with_parked_lanes(const Plan& plan, const Target& target);

}  // namespace tiezip::native
