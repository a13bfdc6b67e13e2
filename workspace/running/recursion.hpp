#pragma once

#include "workspace/running/engines.hpp"

namespace tiezip {

// For a function that calls a partial one: the native engine, or for `auto` the evaluator where that is
// sooner or numbers are big. Null for any other function, and for a request that asks for neither.
std::unique_ptr<Runner> recursion_runner(RunJob& job, int threads);

}  // namespace tiezip
