#pragma once

#include "workspace/run.hpp"

namespace tiezip {

// For people: the engine, the time and the traffic, and then the first `most_values` values.
std::string summary_of(const RunResult& result, std::size_t most_values);

}  // namespace tiezip
