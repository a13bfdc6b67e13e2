#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "workspace/editing/colouring.hpp"

namespace tiezip {
struct Spec;
}

namespace tiezip::gui {

// A language that the workbench edits.
struct FileKind {
  std::string_view extension;
  std::string_view title;
  std::vector<ColouredRange> (*colour_line)(std::string_view line);
  // Throws Error at the first fault. It gives null if the language has no Spec.
  std::shared_ptr<const Spec> (*load)(const std::filesystem::path& path, const std::string& text);
};

std::span<const FileKind> file_kinds();
// By the extension; the first kind if none has it.
const FileKind& kind_of(const std::filesystem::path& path);

}  // namespace tiezip::gui
