#ifdef TIEZIP_WITH_FFTW

#include <fftw3.h>

#include "bench/peers/peer.hpp"
#include "rewriter/base/files.hpp"

namespace tiezip::bench {
namespace {

// FFTW searches a transform of many dimensions for very long, and gains little by it.
constexpr double kHadamardPlanningSeconds = 0.5;

// The functions of one precision.
struct Precision {
  const char* name;
  int (*init_threads)();
  void (*plan_with_threads)(int);
  int (*import_wisdom)(const char*);
  int (*export_wisdom)(const char*);

  // Measured plans are kept from one run to the next.
  template <class Make>
  auto plan(int threads, Make make) const {
    const std::optional<std::filesystem::path> folder = cache_folder("bench");
    init_threads();
    if (folder) import_wisdom((*folder / name).c_str());
    plan_with_threads(threads);
    const auto made = make();
    if (folder) export_wisdom((*folder / name).c_str());
    return made;
  }
};

constexpr Precision kDouble{"fftw-wisdom", fftw_init_threads, fftw_plan_with_nthreads,
                            fftw_import_wisdom_from_filename, fftw_export_wisdom_to_filename};
constexpr Precision kSingle{"fftwf-wisdom", fftwf_init_threads, fftwf_plan_with_nthreads,
                            fftwf_import_wisdom_from_filename, fftwf_export_wisdom_to_filename};

std::function<void()> runner(fftw_plan plan) {
  return [kept = std::shared_ptr<fftw_plan_s>(plan, fftw_destroy_plan)] { fftw_execute(kept.get()); };
}
std::function<void()> runner(fftwf_plan plan) {
  return [kept = std::shared_ptr<fftwf_plan_s>(plan, fftwf_destroy_plan)] { fftwf_execute(kept.get()); };
}

std::vector<Setting> fourier(const Problem& problem) {
  const int size = 1 << problem.level;
  const auto in_single = [&] {
    fftwf_set_timelimit(FFTW_NO_TIMELIMIT);
    return fftwf_plan_dft_1d(size, problem.from<fftwf_complex>(), problem.to<fftwf_complex>(), FFTW_FORWARD,
                             FFTW_MEASURE);
  };
  const auto in_double = [&] {
    return fftw_plan_dft_1d(size, problem.from<fftw_complex>(), problem.to<fftw_complex>(), FFTW_FORWARD,
                            FFTW_MEASURE);
  };
  if (problem.in[0].type() == Base::C64) return {{"FFTW", runner(kSingle.plan(problem.threads, in_single))}};
  return {{"FFTW", runner(kDouble.plan(problem.threads, in_double))}};
}

// A real transform of length 2 in each dimension.
std::vector<Setting> hadamard(const Problem& problem) {
  const std::vector<int> lengths(problem.level, 2);
  const std::vector<fftwf_r2r_kind> kinds(problem.level, FFTW_R2HC);
  const auto make = [&] {
    fftwf_set_timelimit(kHadamardPlanningSeconds);
    return fftwf_plan_r2r(problem.level, lengths.data(), problem.from<float>(), problem.to<float>(),
                          kinds.data(), FFTW_MEASURE);
  };
  return {{"FFTW r2r", runner(kSingle.plan(problem.threads, make))}};
}

const Peer kFourier(Task::Fourier, fourier);
const Peer kHadamard(Task::Hadamard, hadamard);

}  // namespace
}  // namespace tiezip::bench

#endif
