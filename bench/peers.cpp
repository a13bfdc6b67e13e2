#include "bench/peers.hpp"

#include <cstring>

#include <fftw3.h>

#include "bench/plain_loops.hpp"

namespace tiezip::bench {
namespace {

std::function<void()> fftw(Column& in, Column& out, unsigned effort) {
  const int size = static_cast<int>(in.size());
  if (in.type() == Base::C64) {
    const std::shared_ptr<fftwf_plan_s> plan(
        fftwf_plan_dft_1d(size, static_cast<fftwf_complex*>(in.data()),
                          static_cast<fftwf_complex*>(out.data()), FFTW_FORWARD, effort),
        fftwf_destroy_plan);
    return [plan] { fftwf_execute(plan.get()); };
  }
  const std::shared_ptr<fftw_plan_s> plan(
      fftw_plan_dft_1d(size, static_cast<fftw_complex*>(in.data()), static_cast<fftw_complex*>(out.data()),
                       FFTW_FORWARD, effort),
      fftw_destroy_plan);
  return [plan] { fftw_execute(plan.get()); };
}

std::function<void()> measured_fftw(Column& in, Column& out) { return fftw(in, out, FFTW_MEASURE); }

std::function<void()> wht_loop(Column& in, Column& out) {
  return [&] { plain_wht(static_cast<const float*>(in.data()), static_cast<float*>(out.data()), in.size()); };
}

std::function<void()> copy(Column& in, Column& out) {
  return [&] { std::memcpy(out.data(), in.data(), in.size() * in.element_bytes()); };
}

constexpr Peer kFftw{"FFTW", measured_fftw};
constexpr Peer kCopy{"memcpy", copy, false};

constexpr std::array kBenchmarks = {
    Benchmark{"transforms", "fft", "c128", kFftw},
    Benchmark{"transforms", "fft", "c64", kFftw},
    Benchmark{"transforms", "wht", "f32", {"plain loop", wht_loop}},
    Benchmark{"transforms", "ifft", "c128", kCopy},
    Benchmark{"transforms", "fft", "mod998244353", kCopy},
    Benchmark{"paper", "inv", "f64", kCopy},
    Benchmark{"paper", "rev", "f64", kCopy},
    Benchmark{"paper", "rr", "f64", kCopy},
    Benchmark{"paper", "max", "i32", kCopy},
    Benchmark{"paper", "sms", "i64", kCopy},
    Benchmark{"scans", "psum", "i64", kCopy},
    Benchmark{"permutations", "up", "i64", kCopy},
};

}  // namespace

std::span<const Benchmark> benchmarks() { return kBenchmarks; }

void reference_fft(Column& in, Column& out) { fftw(in, out, FFTW_ESTIMATE)(); }

}  // namespace tiezip::bench
