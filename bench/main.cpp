#include <chrono>
#include <cmath>
#include <cstring>
#include <random>

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <sys/resource.h>

#include "bench/peers.hpp"
#include "exec/cube/cube.hpp"
#include "exec/native/native.hpp"
#include "exec/passes/pipeline.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "workspace/specs.hpp"

namespace tiezip::bench {
namespace {

constexpr int kRounds = 15;
constexpr double kRoundSeconds = 0.004;

struct Settings {
  std::vector<std::string> names;
  std::vector<int> levels = {12, 16, 20};
  int threads = 1;
  NativeOptions native;
};

Plan plan_for(const Benchmark& benchmark, int level) {
  const std::shared_ptr<const Spec> spec =
      open_spec(fmt::format("{}/{}.pwl", TIEZIP_SOURCE_DIR, benchmark.spec));
  TermStore store;
  Specialiser specialiser(*spec, store, Purpose::Running);
  Budget budget;
  const Abstraction function =
      specialiser.function(std::string(benchmark.function), Type::named(benchmark.type));
  return make_plan(store, function, std::vector(function.parameters.size(), level), budget,
                   {.forks_only_ties = true});
}

std::vector<Column> columns_for(const Plan& plan, const std::vector<std::size_t>& which) {
  std::vector<Column> columns;
  columns.reserve(which.size());
  for (const std::size_t column : which)
    columns.emplace_back(plan.main.columns[column].atom, std::size_t{1} << plan.main.columns[column].level);
  return columns;
}

template <class T>
std::span<T> parts_of(Column& column) {
  return {static_cast<T*>(column.data()), column.size() * column.element_bytes() / sizeof(T)};
}

void fill_randomly(Column& column, std::mt19937_64& random) {
  const auto real = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
  if (column.type().is_in({Base::F32, Base::C64})) {
    std::ranges::generate(parts_of<float>(column), real);
  } else if (column.type().is_in(kFloats)) {
    std::ranges::generate(parts_of<double>(column), real);
  } else if (column.type() == Base::Bool) {
    std::ranges::generate(parts_of<bool>(column), [&] { return real() < 0; });
  } else {
    for (std::size_t i = 0; i < column.size(); ++i)
      column.set(i, convert(Value::of(random()), Base::U64, column.type()));
  }
}

template <class T>
double relative_error(std::span<T> found, std::span<T> expected) {
  double error = 0;
  double norm = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    error += std::pow(found[i] - expected[i], 2);
    norm += std::pow(expected[i], 2);
  }
  return std::sqrt(error / norm);
}

bool agrees(Column& found, Column& expected) {
  if (found.type() == Base::C64)
    return relative_error(parts_of<float>(found), parts_of<float>(expected)) < 1e-6;
  if (found.type() == Base::C128)
    return relative_error(parts_of<double>(found), parts_of<double>(expected)) < 1e-14;
  return std::ranges::equal(parts_of<char>(found), parts_of<char>(expected));
}

// The mean of as many runs as fill a round, after one that warms the caches.
double time_round(const std::function<void()>& run) {
  using Clock = std::chrono::steady_clock;
  run();
  const Clock::time_point start = Clock::now();
  for (long runs = 0, batch = 1;; batch *= 2) {
    for (; runs < batch; ++runs) run();
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    if (seconds >= kRoundSeconds) return seconds / static_cast<double>(runs);
  }
}

double median(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

std::string compile_time(const NativeKernel& kernel) {
  return kernel.compile_seconds() == 0 ? "cached" : fmt::format("{:.2f}", kernel.compile_seconds());
}

void compare(const Benchmark& benchmark, int level, const Settings& settings) {
  const Plan plan = plan_for(benchmark, level);
  NativeKernel kernel(plan, settings.native);
  std::vector<Column> in = columns_for(plan, plan.main.inputs);
  std::vector<Column> out = columns_for(plan, plan.main.outputs);
  const std::function<void()> theirs = benchmark.peer.prepare(in, out);
  const std::function<void()> ours = [&] { static_cast<void>(kernel.run(in, out, settings.threads)); };
  std::mt19937_64 random(level);
  for (Column& column : in) fill_randomly(column, random);

  theirs();
  std::vector<Column> expected =
      benchmark.peer.computes_the_same ? columns_for(plan, plan.main.outputs) : run_on_cube(plan, in).outputs;
  for (std::size_t i = 0; i < out.size() && benchmark.peer.computes_the_same; ++i)
    std::ranges::swap_ranges(parts_of<char>(out[i]), parts_of<char>(expected[i]));
  ours();
  if (!std::ranges::equal(out, expected, agrees))
    throw Error(fmt::format("{} on {} is wrong at n = {}", benchmark.function, benchmark.type, level));

  std::vector<double> our_seconds;
  std::vector<double> their_seconds;
  for (int round = 0; round < kRounds; ++round) {
    our_seconds.push_back(time_round(ours));
    their_seconds.push_back(time_round(theirs));
  }
  fmt::print("| {} | {} | {} | {:.2f} | {} | {:.2f} | {:.2f} | {} |\n", benchmark.function, benchmark.type,
             level, median(our_seconds) * 1e6, benchmark.peer.name, median(their_seconds) * 1e6,
             median(their_seconds) / median(our_seconds), compile_time(kernel));
  std::fflush(stdout);
}

// It runs first, so that the process's peak memory is its own.
void measure_large_fft(const Settings& settings) {
  constexpr int kLevel = 24;
  NativeKernel kernel(plan_for({"library/transforms", "fft", "c128"}, kLevel), settings.native);
  Column in(Base::C128, 1 << kLevel);
  Column out(Base::C128, in.size());
  std::mt19937_64 random(in.size());
  fill_randomly(in, random);
  static_cast<void>(kernel.run({&in, 1}, {&out, 1}, settings.threads));
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  Column expected(Base::C128, in.size());
  reference_fft(in, expected);
  fmt::print("fft of 2^{} c128: {:.1e} of the norm from FFTW; the process peaks at {:.2f} times the data\n\n",
             kLevel, relative_error(parts_of<double>(out), parts_of<double>(expected)),
             1024.0 * usage.ru_maxrss / parts_of<char>(in).size());
  if (!agrees(out, expected)) throw Error("the large fft is wrong");
}

void run_benchmarks(const Settings& settings) {
  const auto is_wanted = [&](std::string_view name) {
    return settings.names.empty() || std::ranges::count(settings.names, name) > 0;
  };
  if (is_wanted("large")) measure_large_fft(settings);
  fmt::print(
      "| function | type | n | ours, µs | peer | peer, µs | peer over ours | compiling, s "
      "|\n|---|---|--:|--:|---|--:|--:|--:|\n");
  for (const Benchmark& benchmark : benchmarks()) {
    const std::string_view name = benchmark.function.substr(0, benchmark.function.find(' '));
    if (!is_wanted(name) && !is_wanted(fmt::format("{}:{}", name, benchmark.type))) continue;
    for (const int level : settings.levels) {
      if (level <= benchmark.highest_level) compare(benchmark, level, settings);
    }
  }
}

}  // namespace
}  // namespace tiezip::bench

int main(int argc, char** argv) try {
  tiezip::bench::Settings settings;
  CLI::App app("Times tiezip's native engine beside its peers");
  app.add_option("names", settings.names, "Such as fft, fft:c64 or large; all if none");
  app.add_option("-n", settings.levels, "Levels")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(0, 28));
  app.add_option("--threads", settings.threads, "Our threads; peers have one")->check(CLI::PositiveNumber);
  app.add_option("--vector-bytes", settings.native.vector_bytes)->check(CLI::IsMember({16, 32, 64}));
  CLI11_PARSE(app, argc, argv);
  tiezip::bench::run_benchmarks(settings);
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
