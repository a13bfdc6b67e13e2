#pragma once

#include "exec/native/factor.hpp"
#include "exec/plan/plan.hpp"

namespace tiezip::native {

// An exchange of a and b for low (a + before b) and high (a - before b). Only `low` is sure not to turn.
struct Butterfly {
  Factor before;
  Factor low;
  Factor high;
};

// Empty unless the formula comes to that, however it is written. No complex factor is far from 1 in size, so
// to put one off brings little closer to overflow.
std::optional<Butterfly> butterfly_of(const Formula& formula);

}  // namespace tiezip::native
