#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "workspace/editing/colouring.hpp"

namespace tiezip {
struct Spec;
namespace fp {
struct Program;
}
}  // namespace tiezip

namespace tiezip::gui {

// What a text is read as: one of the two.
struct Loaded {
  std::shared_ptr<const Spec> spec;
  std::shared_ptr<const fp::Program> program;
};

// A language that the workbench edits.
struct FileKind {
  std::string_view extension;
  std::string_view title;
  std::vector<ColouredRange> (*colour_line)(std::string_view line);
  // Throws Error at the first fault.
  Loaded (*load)(const std::filesystem::path& path, const std::string& text);
};

std::span<const FileKind> file_kinds();
// By the extension; the first kind if none has it.
const FileKind& kind_of(const std::filesystem::path& path);

}  // namespace tiezip::gui
