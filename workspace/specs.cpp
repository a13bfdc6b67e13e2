#include "workspace/specs.hpp"

namespace tiezip {

std::filesystem::path program_folder() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

// cmake/Interface.cmake gives a user's program another definition: the prefix that it was built against.
[[gnu::weak]] const char* linked_prefix() { return ""; }

std::filesystem::path installed_path(const std::filesystem::path& relative) {
  const std::filesystem::path linked = linked_prefix();
  std::error_code ignored;
  if (!linked.empty() && std::filesystem::exists(linked / relative, ignored)) return linked / relative;
  return program_folder().parent_path() / relative;
}

std::filesystem::path library_folder() { return installed_path("share/tiezip/library"); }

}  // namespace tiezip
