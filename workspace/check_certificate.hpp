#pragma once

#include <filesystem>

#include "rewriter/base/budget.hpp"

namespace tiezip {

// What the certificate in a file proves, and what that rests on. Throws ClaimFailed if it is rejected, Error
// if it cannot be read, and Stopped.
std::string check_certificate_file(const std::filesystem::path& path, Budget& budget);

}  // namespace tiezip
