#pragma once

#include "rewriter/modules/loader.hpp"

namespace tiezip {

// Where the running program is.
std::filesystem::path program_folder();

// The shipped specs, found from the running program's own place.
std::filesystem::path library_folder();

inline std::shared_ptr<const Spec> open_spec(const std::filesystem::path& path) {
  return SpecLoader(library_folder()).load(path);
}

}  // namespace tiezip
