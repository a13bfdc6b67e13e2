#pragma once

#include <filesystem>
#include <vector>

namespace tiezip {

// The .pwl files below a folder, in the order of their names and leaving out hidden ones; any other path
// itself. Throws Error if the folder cannot be read or has none.
std::vector<std::filesystem::path> spec_files_at(const std::filesystem::path& path);

// Throws Error if writing `output` would replace the file `source`, or one that is named as a spec, an FP
// program or a loop nest is. `option` gave the path.
void require_no_source(std::string_view option, const std::filesystem::path& output,
                       const std::filesystem::path& source = {});

}  // namespace tiezip
