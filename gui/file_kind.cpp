#include "gui/file_kind.hpp"

#include <algorithm>
#include <array>

#include "workspace/specs.hpp"

namespace tiezip::gui {
namespace {

std::shared_ptr<const Spec> load_spec(const std::filesystem::path& path, const std::string& text) {
  return SpecLoader(library_folder()).load(path, text);
}

constexpr std::array kKinds{FileKind{".pwl", "Specs", colour_spec_line, load_spec}};

}  // namespace

std::span<const FileKind> file_kinds() { return kKinds; }

const FileKind& kind_of(const std::filesystem::path& path) {
  const auto* const found = std::ranges::find(kKinds, path.extension().string(), &FileKind::extension);
  return found == kKinds.end() ? kKinds[0] : *found;
}

}  // namespace tiezip::gui
