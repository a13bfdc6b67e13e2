#pragma once

#include "workspace/run.hpp"

namespace tiezip {

// The path of a spec, or a schedule.
using RunSource = std::variant<std::string, ScheduleFile>;

// Runs a function on the ranks of mpirun, each of which calls this, once, on a deep stack. The result comes
// on rank 0, with values only if no file is asked for. When anything fails, one rank throws, the others give
// nothing, and no file is written.
std::optional<RunResult> run_on_ranks(const RunSource& source, const RunRequest& request);

}  // namespace tiezip
