#include "exec/mpi/ranks.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include "rewriter/base/error.hpp"

namespace tiezip::mpi {

std::unique_ptr<Ranks> join_ranks(const std::string& module_file) {
  if (::access(module_file.c_str(), F_OK) != 0) {
    throw Error("this tiezip was built without the MPI engine: there is no " + module_file,
                "install MPI (on Debian, libopenmpi-dev) and build with -DTIEZIP_MPI=ON");
  }
  // Open MPI's own plug-ins look for its symbols among the global ones.
  void* module = ::dlopen(module_file.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (!module) {
    throw Error(std::string("the MPI engine cannot be loaded: ") + ::dlerror(),
                "install the MPI that tiezip was built with (on Debian, openmpi-bin)");
  }
  return std::unique_ptr<Ranks>(reinterpret_cast<Ranks* (*)()>(::dlsym(module, "tiezip_join_ranks"))());
}

}  // namespace tiezip::mpi
