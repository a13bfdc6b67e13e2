#pragma once

#include "cli/command.hpp"
#include "rewriter/base/error.hpp"

namespace tiezip::cli {

// Does `action`. Whatever it throws goes to `tell` as an Error, and settles the exit code.
Exit telling_failure(const Command::Action& action, const std::function<void(const Error&)>& tell);

// 2 goes before 1, and 1 before 3.
Exit worse_of(Exit first, Exit second);

}  // namespace tiezip::cli
