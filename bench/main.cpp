#include <fstream>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "bench/report.hpp"
#include "exec/native/target.hpp"
#include "rewriter/base/files.hpp"

namespace tiezip::bench {
namespace {

struct Options {
  std::vector<std::string> names;
  std::vector<int> levels = {8, 12, 16, 20};
  Rules rules{.threads = {1, 2}};
  bool is_avx2 = false;
  bool is_stock_mkl = false;
  bool compares_errors = false;
  bool writes = false;
};

bool is_wanted(const Benchmark& benchmark, const std::vector<std::string>& names) {
  if (names.empty()) return benchmark.goal.has_value();
  const std::string_view word = benchmark.function.substr(0, benchmark.function.find(' '));
  return std::ranges::any_of(names, [&](const std::string& name) {
    return name == word || name == fmt::format("{}:{}", word, benchmark.type) || name == benchmark.spec ||
           (name == "others" && !benchmark.goal);
  });
}

std::string processor_name() {
  std::map<std::string, std::string> fields;
  std::ifstream file("/proc/cpuinfo");
  for (std::string name, value; std::getline(file, name, ':') && std::getline(file, value);)
    fields.emplace(CLI::detail::trim_copy(name), CLI::detail::trim_copy(value));
  return fmt::format("{} (family {}, model {})", fields["model name"], fields["cpu family"], fields["model"]);
}

// The compiler must not use the further registers and shuffles of AVX-512 either.
void limit_to_avx2(Rules& rules) {
  rules.native.vector_bytes = 32;
  const char* compiler = std::getenv("CXX");
  ::setenv("CXX", fmt::format("{} -mno-avx512f", compiler ? compiler : "c++").c_str(), 1);
  ::setenv("MKL_ENABLE_INSTRUCTIONS", "AVX2", 1);
}

void print_cell(const Benchmark& benchmark, const Cell& cell) {
  const auto unless_zero = [](double number) { return number > 0 ? fmt::format("{:.2f}", number) : ""; };
  fmt::print("| {} | {} | {} | {} | {:.2f} | {:.2f} | {} | {} | {} | {} |\n", benchmark.function,
             benchmark.type, cell.level, cell.threads, cell.ours * 1e6, cell.untuned / cell.ours,
             cell.best_peer, unless_zero(cell.lead()), unless_zero(cell.copy > 0 ? cell.ours / cell.copy : 0),
             unless_zero(cell.compile_seconds));
  std::fflush(stdout);
}

void measure(const Benchmark& benchmark, const Options& options, Report& report) {
  std::map<int, std::vector<Cell>> by_threads;
  for (const int level : options.levels) {
    if (level > benchmark.highest_level) continue;
    for (const Cell& cell : hold_contest(benchmark, level, options.rules)) {
      print_cell(benchmark, cell);
      if (benchmark.goal && !cell.best_peer.empty()) by_threads[cell.threads].push_back(cell);
    }
  }
  for (const auto& [threads, cells] : by_threads) report.lines.push_back({&benchmark, threads, cells});
}

void run_contests(const Options& options) {
  const double tuning = options.rules.tune_seconds;
  Report report{fmt::format("{}, with vectors of {} bytes, {}.", processor_name(),
                            native::this_machine(options.rules.native).vector_bytes,
                            tuning > 0 ? fmt::format("tuned for {} s a cell", tuning) : "untuned"),
                options.levels};
  fmt::print(
      "| function | type | n | threads | ours, µs | untuned over ours | best peer | peer over ours | ours "
      "over "
      "memcpy | compiling, s |\n|---|---|--:|--:|--:|--:|---|--:|--:|--:|\n");
  for (const Benchmark& benchmark : benchmarks()) {
    if (is_wanted(benchmark, options.names)) measure(benchmark, options, report);
  }
  if (report.lines.empty()) return;
  fmt::print("\n{}", table_of(report));
  if (!options.writes) return;
  const std::filesystem::path docs = TIEZIP_SOURCE_DIR "/docs";
  const std::string_view section = options.is_avx2 ? "AVX2" : options.is_stock_mkl ? "stock" : "peers";
  replace_section(docs / "benchmarks.md", section, table_of(report));
  if (section == "peers") write_file(docs / "images/peers.svg", plot_of(report));
}

void run(Options options) {
  if (options.is_avx2) limit_to_avx2(options.rules);
  if (options.is_stock_mkl) ::setenv("TIEZIP_STOCK_MKL", "1", 1);
  if (!options.compares_errors) return run_contests(options);
  for (const Benchmark& benchmark : benchmarks()) {
    if (benchmark.task != Task::Fourier || !is_wanted(benchmark, options.names)) continue;
    for (const int level : options.levels) compare_errors(benchmark, level, options.rules);
  }
}

}  // namespace
}  // namespace tiezip::bench

int main(int argc, char** argv) try {
  tiezip::bench::Options options;
  CLI::App app("Times tiezip's native engine beside its peers");
  app.add_option("names", options.names,
                 "Such as fft, fft:c64, bench/networks or others; by default those that have a goal");
  const auto add_list = [&](const char* name, std::vector<int>& list, const char* help, int least, int most) {
    app.add_option(name, list, help)->delimiter(',')->allow_extra_args(false)->check(CLI::Range(least, most));
  };
  add_list("-n", options.levels, "Levels; 8,12,16,20 by default", 4, 28);
  add_list("--threads", options.rules.threads, "For us and for the peers; 1,2 by default", 1, 1024);
  app.add_option("--tune", options.rules.tune_seconds,
                 "Seconds of tuning for each cell, which is remembered");
  app.add_flag("--avx2", options.is_avx2, "Limit our code and MKL, but not the other peers, to AVX2");
  app.add_flag("--stock-mkl", options.is_stock_mkl,
               "Leave MKL to its generic code if the processor is not Intel's");
  app.add_flag("--errors", options.compares_errors, "Compare the errors of the Fourier transforms instead");
  app.add_flag("--write", options.writes, "Put the table and its plot into the manual");
  CLI11_PARSE(app, argc, argv);
  tiezip::bench::run(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
