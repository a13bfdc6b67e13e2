#pragma once

#include <array>
#include <filesystem>

#include "rewriter/syntax/ast.hpp"

namespace tiezip {

// Where an import is looked for, in that order.
inline std::array<std::filesystem::path, 2> paths_of(const ast::Import& import,
                                                     const std::filesystem::path& importer,
                                                     const std::filesystem::path& library) {
  return {(importer.parent_path() / import.path).lexically_normal(),
          (library / import.path).lexically_normal()};
}

}  // namespace tiezip
