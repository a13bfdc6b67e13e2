#pragma once

#include <filesystem>
#include <vector>

namespace tiezip {

// The .pwl files below a folder, in the order of their names and leaving out hidden ones; any other path
// itself. Throws Error if the folder cannot be read or has none.
std::vector<std::filesystem::path> spec_files_at(const std::filesystem::path& path);

}  // namespace tiezip
