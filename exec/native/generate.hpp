#pragma once

#include <map>
#include <string>

#include "exec/native/sharing.hpp"
#include "exec/native/target.hpp"
#include "exec/plan/plan.hpp"

namespace tiezip::native {

// Where the tables of a plan's routes are. Long ones are slow to compile.
enum class Routes { InText, LeftOut };

struct GeneratedCode {
  std::string_view heading;  // what must stand outside any namespace
  std::string body;  // defines create(), run() and destroy(); several can share a file, each in a namespace
  std::string text;  // both, and those functions for C as tiezip_create() and so on
  double working_bytes = 0;  // that it allocates to run on one thread
  // The tables left out, each to be copied to the array of that number, which tiezip_array() finds.
  std::map<int, std::vector<std::uint32_t>> routes;
  SharedLoops shared_loops;
};

// One C++17 file that runs a plan that native_refusal() accepts, and needs nothing of tiezip. To the
// functions at the end of runtime/driver.inc a column of int is an array of 64-bit integers. A file that
// stands alone has been checked for races. Any other may be in the cache already, so whoever builds it checks
// its `shared_loops` first.
GeneratedCode generate(const Plan& given, const Target& target, Routes routes = Routes::InText);

}  // namespace tiezip::native
