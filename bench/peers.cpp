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

using Columns = std::span<Column>;

template <class T>
T* atoms(Column& column) {
  return static_cast<T*>(column.data());
}

std::function<void()> measured_fftw(Columns in, Columns out) { return fftw(in[0], out[0], FFTW_MEASURE); }

template <class T, void (*Loop)(const T*, T*, std::size_t)>
std::function<void()> plain(Columns in, Columns out) {
  return [=] { Loop(atoms<T>(in[0]), atoms<T>(out[0]), in[0].size()); };
}

std::function<void()> adder(Columns in, Columns out) {
  return [=] {
    *atoms<bool>(out[1]) =
        plain_add(atoms<bool>(in[0]), atoms<bool>(in[1]), atoms<bool>(out[0]), in[0].size());
  };
}

std::function<void()> copy(Columns in, Columns out) {
  return [=] { std::memcpy(out[0].data(), in[0].data(), in[0].size() * in[0].element_bytes()); };
}

constexpr Peer kScan{"std::inclusive_scan", plain<std::uint64_t, standard_scan>};
constexpr Peer kSort{"std::sort", plain<std::int32_t, standard_sort>};
constexpr Peer kFftw{"FFTW", measured_fftw};
constexpr Peer kCopy{"memcpy", copy, false};

constexpr std::array kBenchmarks = {
    Benchmark{"library/transforms", "fft", "c128", kFftw},
    Benchmark{"library/transforms", "fft", "c64", kFftw},
    Benchmark{"library/transforms", "wht", "f32", {"plain loop", plain<float, plain_wht>}},
    Benchmark{"library/transforms", "ifft", "c128", kCopy},
    Benchmark{"library/transforms", "fft", "mod998244353", kCopy},
    Benchmark{"library/paper", "inv", "f64", kCopy},
    Benchmark{"library/paper", "rev", "f64", kCopy},
    Benchmark{"library/paper", "rr", "f64", kCopy},
    Benchmark{"library/paper", "max", "i32", kCopy},
    Benchmark{"library/paper", "sms", "i64", kCopy},
    Benchmark{"library/scans", "psum", "i64", kCopy},
    Benchmark{"library/permutations", "up", "i64", kCopy},
    Benchmark{"library/scans", "lf (+) 0", "i64", kScan},
    Benchmark{"library/scans", "scan (+)", "i64", kScan},
    Benchmark{"library/sorting", "total", "i64", {"std::reduce", plain<std::uint64_t, standard_total>}},
    Benchmark{"library/sorting", "batcher", "i32", kSort},
    Benchmark{"library/sorting", "bitonic", "i32", kSort},
    Benchmark{"library/adders", "ripple false", "bool", {"plain loop", adder}},
    Benchmark{"bench/wavelets", "haar", "f32", {"plain loop", plain<float, plain_haar>}},
    Benchmark{
        "library/transforms", "dft", "mod998244353", {"Horner's rule", plain<std::uint32_t, plain_dft>}, 12},
};

}  // namespace

std::span<const Benchmark> benchmarks() { return kBenchmarks; }

void reference_fft(Column& in, Column& out) { fftw(in, out, FFTW_ESTIMATE)(); }

}  // namespace tiezip::bench
