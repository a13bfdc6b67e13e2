#pragma once

#include <string>

#include "exec/native/target.hpp"
#include "exec/plan/plan.hpp"

namespace tiezip::native {

struct GeneratedCode {
  std::string text;
  double working_bytes = 0;  // that it allocates to run on one thread
};

// One C++17 file that runs `plan`, which native_refusal() accepts, and needs nothing of tiezip. It defines
// the C functions at the end of runtime/driver.inc, to which a column of int is an array of 64-bit integers.
GeneratedCode generate(const Plan& plan, const Target& target);

}  // namespace tiezip::native
