#pragma once

#include <functional>
#include <string>

namespace tiezip::cli {

// The result of `work`, unless that takes more than `seconds` or 1 GiB: then the program reports so and
// exits. A Budget is not enough for a stranger's file, in which one step can be made to take any time or
// memory.
std::string watched(double seconds, const std::function<std::string()>& work);

}  // namespace tiezip::cli
