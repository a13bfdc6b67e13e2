#ifdef TIEZIP_MKL_LIBRARY

#include <cstdlib>

#include <dlfcn.h>
#include <mkl_dfti.h>
#include <mkl_service.h>

#include "bench/peers/peer.hpp"
#include "rewriter/base/error.hpp"

namespace tiezip::bench {
namespace {

// MKL is loaded and not linked, since it defines FFTW's names too, and its folder has another OpenMP and TBB.
template <class Function>
Function* find(const char* name) {
  static void* const library = ::dlopen(TIEZIP_MKL_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  void* const address = library ? ::dlsym(library, name) : nullptr;
  if (!address) throw Error(std::string("cannot load MKL: ") + ::dlerror());
  return reinterpret_cast<Function*>(address);
}
#define MKL(name) find<decltype(name)>(#name)

void require(MKL_LONG status) {
  if (status != 0) throw Error(MKL(DftiErrorMessage)(status));
}

std::vector<Setting> fourier(const Problem& problem) {
  MKL(MKL_Set_Threading_Layer)(MKL_THREADING_GNU);
  DFTI_DESCRIPTOR_HANDLE handle = nullptr;
  const auto create =
      problem.in[0].type() == Base::C64 ? MKL(DftiCreateDescriptor_s_1d) : MKL(DftiCreateDescriptor_d_1d);
  require(create(&handle, DFTI_COMPLEX, 1L << problem.level));
  const std::shared_ptr<DFTI_DESCRIPTOR> plan(
      handle, [](DFTI_DESCRIPTOR_HANDLE made) { MKL(DftiFreeDescriptor)(&made); });
  require(MKL(DftiSetValue)(handle, DFTI_PLACEMENT, DFTI_NOT_INPLACE));
  require(MKL(DftiSetValue)(handle, DFTI_THREAD_LIMIT, static_cast<long>(problem.threads)));
  require(MKL(DftiCommitDescriptor)(handle));
  return {{"MKL", [plan, compute = MKL(DftiComputeForward), in = problem.from<void>(),
                   out = problem.to<void>()] { compute(plan.get(), in, out); }}};
}

const Peer kFourier(Task::Fourier, fourier);

}  // namespace
}  // namespace tiezip::bench

// MKL asks the function that this gives whether the processor is Intel's, and if not keeps to generic code
// that is up to three times slower. Those who want its speed elsewhere put their own answer in its place.
extern "C" int (*mkl_serv_get_cpu_true())() {
  if (std::getenv("TIEZIP_STOCK_MKL") == nullptr) return [] { return 1; };
  return reinterpret_cast<decltype(&mkl_serv_get_cpu_true)>(::dlsym(RTLD_NEXT, "mkl_serv_get_cpu_true"))();
}

#endif
