#pragma once

#include <filesystem>
#include <vector>

#include "rewriter/base/budget.hpp"
#include "rewriter/base/error.hpp"

namespace tiezip {

// More errors of a spec whose loading failed with `first`, up to 20 with that. Each faulty declaration is
// left out in turn, with all that depends on it, so that no error is the echo of another. The text has \n for
// each line ending. Throws Stopped.
std::vector<Error> later_errors(const std::filesystem::path& path, const std::string& text,
                                const Error& first, Budget& budget);

}  // namespace tiezip
