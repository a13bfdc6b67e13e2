#include "workspace/specs.hpp"

namespace tiezip {

std::filesystem::path library_folder() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() /
         "share/tiezip/library";
}

}  // namespace tiezip
