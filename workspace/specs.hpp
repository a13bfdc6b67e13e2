#pragma once

#include "rewriter/modules/loader.hpp"

namespace tiezip {

// Where the running program is.
std::filesystem::path program_folder();

// A file of tiezip's, by its path from the prefix. That is the folder above the running program's, unless
// the program was built against another that still has the file.
std::filesystem::path installed_path(const std::filesystem::path& relative);

// The shipped specs.
std::filesystem::path library_folder();

inline std::shared_ptr<const Spec> open_spec(const std::filesystem::path& path) {
  return SpecLoader(library_folder()).load(path);
}

}  // namespace tiezip
