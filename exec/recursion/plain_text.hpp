#pragma once

#include "exec/recursion/program.hpp"

namespace tiezip::recursion {

// The program as ordinary recursive C++ functions, which evaluate by need. Each definition N that has no lazy
// parameter also gets the Kernel `plain_N`, which calls it for each environment of a batch.
std::string plain_text(const Program& program);

}  // namespace tiezip::recursion
