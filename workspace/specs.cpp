#include "workspace/specs.hpp"

namespace tiezip {

std::filesystem::path program_folder() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

std::filesystem::path library_folder() { return program_folder().parent_path() / "share/tiezip/library"; }

}  // namespace tiezip
