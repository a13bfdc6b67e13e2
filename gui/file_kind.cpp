#include "gui/file_kind.hpp"

#include <algorithm>
#include <array>

#include "workspace/editing/fp_text.hpp"
#include "workspace/specs.hpp"

namespace tiezip::gui {
namespace {

Loaded load_spec(const std::filesystem::path& path, const std::string& text) {
  return {.spec = SpecLoader(library_folder()).load(path, text)};
}

Loaded load_program(const std::filesystem::path& path, const std::string& text) {
  return {.program = read_fp_text(path.string(), text)};
}

constexpr std::array kKinds{FileKind{".pwl", "Specs", colour_spec_line, load_spec},
                            FileKind{".fp", "FP programs", colour_fp_line, load_program}};

}  // namespace

std::span<const FileKind> file_kinds() { return kKinds; }

const FileKind& kind_of(const std::filesystem::path& path) {
  const auto* const found = std::ranges::find(kKinds, path.extension().string(), &FileKind::extension);
  return found == kKinds.end() ? kKinds[0] : *found;
}

}  // namespace tiezip::gui
