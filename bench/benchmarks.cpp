#include "bench/benchmarks.hpp"

#include <vector>

namespace tiezip::bench {

std::span<const Benchmark> benchmarks() {
  static const std::vector<Benchmark> all = {
      {"library/transforms", "fft", "c128", Task::Fourier, 28, Goal{1.3, 2}},
      {"library/transforms", "fft", "c64", Task::Fourier, 28, Goal{1.3, 2}},
      {"library/transforms", "wht", "f32", Task::Hadamard, 28, Goal{2, 3}},
      {"library/transforms", "fft", "mod998244353", Task::ModularFourier, 23, Goal{5, 8}},
      {"library/paper", "inv", "f64", Task::BitReversal, 28, Goal{1.3, 2}},
      {"library/scans", "psum", "i64", Task::PrefixSum, 28, Goal{1.3, 2}},
      {"library/scans", "scan (+)", "i64", Task::PrefixSum, 28, Goal{1.3, 2}},
      {"library/scans", "lf (+) 0", "i64", Task::PrefixSum, 28, Goal{1.3, 2}},
      {"library/sorting", "bitonic", "i32", Task::Sort, 16, Goal{1, 1.5}},

      {"library/paper", "rev", "f64"},
      {"library/paper", "rr", "f64"},
      {"library/paper", "max", "i32"},
      {"library/paper", "sms", "i64"},
      {"library/permutations", "up", "i64"},
      {"library/sorting", "total", "i64", Task::Sum},
      {"library/sorting", "batcher", "i32", Task::Sort, 16},
      {"library/adders", "ripple false", "bool", Task::Addition},
      {"bench/wavelets", "haar", "f32", Task::Haar},
      {"library/transforms", "dft", "mod998244353", Task::Evaluation, 12},

      {"bench/networks", "subsets", "f32"},
      {"bench/networks", "moebius", "f32"},
      {"bench/networks", "supersets", "f32"},
      {"bench/networks", "sequency", "f32"},
      {"bench/networks", "paley", "f32"},
      {"bench/networks", "rotations", "f32"},
      {"bench/networks", "reed_muller", "u32"},
      {"bench/networks", "polar", "u32"},
      {"bench/networks", "dif", "c128"},
      {"bench/networks", "scrambled", "c128"},
      {"bench/networks", "ifft", "c128"},
      {"bench/networks", "shifted", "c128"},
      {"bench/networks", "convolve", "c128"},
      {"bench/networks", "convolve", "mod998244353"},
      {"bench/networks", "xor_convolve", "f32"},

      {"bench/linear", "haar", "f64"},
      {"bench/linear", "legall", "i32"},
      {"bench/linear", "smooth", "f32"},
      {"bench/linear", "fir", "f64"},
      {"bench/linear", "delta", "i32"},
      {"bench/linear", "recurrence", "u64"},
      {"bench/linear", "segmented", "i64"},
      {"bench/linear", "before", "i64"},
      {"bench/linear", "total", "i64"},
      {"bench/linear", "dot", "f64"},
      {"bench/linear", "argmax", "i32"},
      {"bench/linear", "at_three", "mod998244353"},
      {"bench/linear", "everywhere", "f64"},
      {"bench/linear", "reflected", "i32"},
      {"bench/linear", "interleave", "f32"},
      {"bench/linear", "after", "i64"},
      {"bench/linear", "peaks", "i32"},
      {"bench/linear", "leaders", "i32"},
      {"bench/linear", "parity", "u8"},
      {"bench/linear", "rotate", "f64"},
      {"bench/linear", "centred", "f64"},
      {"bench/linear", "variance", "f32"},
      {"bench/linear", "range", "i32"},
      {"bench/linear", "best_run", "i32"},
      {"bench/linear", "median", "i32"},
      {"bench/linear", "moving", "i64"},
      {"bench/linear", "downsample", "f32"},
      {"bench/linear", "upsample", "f32"},
      {"bench/linear", "unhaar", "f64"},
      {"bench/linear", "ascending", "i32"},
  };
  return all;
}

}  // namespace tiezip::bench
