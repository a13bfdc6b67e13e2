#pragma once

#include <map>
#include <string>

#include "exec/native/target.hpp"
#include "exec/plan/plan.hpp"

namespace tiezip::native {

// Where the tables of a plan's routes are. Long ones are slow to compile.
enum class Routes { InText, LeftOut };

struct GeneratedCode {
  std::string text;
  double working_bytes = 0;  // that it allocates to run on one thread
  // The tables left out, each to be copied to the array of that number, which tiezip_array() finds.
  std::map<int, std::vector<std::uint32_t>> routes;
};

// One C++17 file that runs `plan`, which native_refusal() accepts, and needs nothing of tiezip. It defines
// the C functions at the end of runtime/driver.inc, to which a column of int is an array of 64-bit integers.
GeneratedCode generate(const Plan& plan, const Target& target, Routes routes = Routes::InText);

}  // namespace tiezip::native
