#include "exec/mpi/ranks.hpp"

#include <dlfcn.h>

#include "rewriter/base/error.hpp"

namespace tiezip::mpi {

std::unique_ptr<Ranks> join_ranks(const std::string& module_file) {
  // Open MPI's own plug-ins look for its symbols among the global ones.
  void* module = ::dlopen(module_file.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (!module) {
    throw Error(std::string("the MPI engine cannot be loaded: ") + ::dlerror(),
                "install Open MPI, and build tiezip with it");
  }
  return std::unique_ptr<Ranks>(reinterpret_cast<Ranks* (*)()>(::dlsym(module, "tiezip_join_ranks"))());
}

}  // namespace tiezip::mpi
