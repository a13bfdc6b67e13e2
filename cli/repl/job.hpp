#pragma once

#include "cli/command.hpp"

namespace tiezip::cli {

// From now on Ctrl+C interrupts a read or a job, and does not end the program.
void survive_interrupts();

// Does `action`, which throws nothing, in a copy of this process. So Ctrl+C stops it at once, even within Z3,
// GMP or generated code, and the session outlives its running out of memory. Throws Error if it is killed.
Exit run_job(const Command::Action& action);

}  // namespace tiezip::cli
