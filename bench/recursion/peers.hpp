#pragma once

#include <cstdint>

// The recursions of library/recursion.pwl in plain C++, on 64-bit integers that are not checked.
namespace tiezip::bench {

struct Recursions {
  using Int = std::int64_t;
  Int (*fib)(Int n);
  Int (*choose)(Int n, Int k);
  Int (*whole)(Int n);
  Int (*queens)(Int n);
  Int (*tak)(Int x, Int y, Int z);
  Int (*ackermann)(Int m, Int n);
};

// The compiler may inline calls and merge equal ones.
Recursions optimised_recursions();
// It may not look into a call, so each is made, though a last call may become a loop.
Recursions literal_recursions();

}  // namespace tiezip::bench
