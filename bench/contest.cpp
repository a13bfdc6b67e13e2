#include "bench/contest.hpp"

#include <cmath>
#include <complex>
#include <numbers>
#include <random>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "bench/peers/plain_loops.hpp"
#include "exec/cube/cube.hpp"
#include "exec/data/table.hpp"
#include "exec/native/tuning.hpp"
#include "exec/passes/pipeline.hpp"
#include "exec/plan/columns.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "workspace/specs.hpp"

namespace tiezip::bench {
namespace {

constexpr int kRounds = 9;
// A setting that is this much slower than a rival of its kind after two rounds is timed no more.
constexpr double kHopeless = 2;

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

template <class T>
std::span<T> parts_of(Column& column) {
  return {static_cast<T*>(column.data()), column.size() * column.element_bytes() / sizeof(T)};
}

// Calls `visit` on the parts of a column of floats, real or complex.
auto visit_floats(Column& column, auto visit) {
  if (column.type().is_in({Base::F32, Base::C64})) return visit(parts_of<float>(column));
  return visit(parts_of<double>(column));
}

void fill_randomly(Column& column, std::mt19937_64& random) {
  const auto real = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
  const Type type = column.type();
  if (type.is_in(kFloats)) {
    visit_floats(column, [&](auto parts) { std::ranges::generate(parts, real); });
  } else if (type == Base::Bool) {
    std::ranges::generate(parts_of<bool>(column), [&] { return real() < 0; });
  } else if (type.is_in(Base::Mod)) {
    for (std::size_t i = 0; i < column.size(); ++i)
      column.set(i, convert(Value::of(random()), Base::U64, type));
  } else {
    std::ranges::generate(parts_of<std::uint64_t>(column), std::ref(random));
  }
}

// As a fraction of the norm.
template <class T>
double error_of(Column& found, std::span<T> expected) {
  return visit_floats(found, [&](auto parts) {
    double error = 0;
    double norm = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      error += std::pow(static_cast<double>(parts[i] - expected[i]), 2);
      norm += std::pow(static_cast<double>(expected[i]), 2);
    }
    return std::sqrt(error / norm);
  });
}

// A peer may add floats in another order.
bool agrees(Column& found, Column& expected) {
  if (std::ranges::equal(parts_of<unsigned char>(found), parts_of<unsigned char>(expected))) return true;
  return found.type().is_in(kFloats) && visit_floats(expected, [&]<class T>(std::span<T> parts) {
           return error_of(found, parts) < 16 * std::numeric_limits<T>::epsilon();
         });
}

std::vector<std::complex<long double>> precise_fourier(const Column& in, int level) {
  std::vector<std::complex<long double>> values(in.size());
  for (std::size_t i = 0; i < in.size(); ++i)
    values[reversed(i, level)] = convert(in.get(i), in.type(), Base::C128).as<std::complex<double>>();
  for (std::size_t half = 1; half < in.size(); half *= 2) {
    for (std::size_t k = 0; k < half; ++k) {
      const std::complex root = std::polar(1.0L, -std::numbers::pi_v<long double> * k / half);
      for (std::size_t i = k; i < in.size(); i += 2 * half) {
        const std::complex product = root * values[i + half];
        values[i + half] = values[i] - product;
        values[i] += product;
      }
    }
  }
  return values;
}

enum class Side { Ours, Untuned, Peer, Copy };

struct Entrant {
  Side side;
  int threads = 1;
  Setting setting;
  double seconds = std::numeric_limits<double>::infinity();
};

class Contest {
 public:
  Contest(const Benchmark& benchmark, int level, const Rules& rules)
      : benchmark_(benchmark),
        level_(level),
        plan_(plan_for(benchmark, level)),
        in_(columns_for(plan_, plan_.main.inputs)),
        out_(columns_for(plan_, plan_.main.outputs)) {
    for (const int threads : rules.threads) enter_ours(rules, threads);
    // A peer that may use several threads may also use one.
    for (int threads = 1; threads <= std::ranges::max(rules.threads); ++threads) {
      if (threads == 1 || std::ranges::count(rules.threads, threads) > 0) enter_peers(threads);
    }
    std::mt19937_64 random(level);
    for (Column& column : in_) fill_randomly(column, random);
  }

  void check() {
    const auto peer = std::ranges::find(entrants_, Side::Peer, &Entrant::side);
    std::vector<Column> expected =
        peer == entrants_.end() ? run_on_cube(plan_, in_).outputs : columns_for(plan_, plan_.main.outputs);
    if (peer != entrants_.end()) {
      compute(*peer);
      for (std::size_t i = 0; i < out_.size(); ++i) copy_atoms(out_[i], 0, expected[i], 0, out_[i].size());
    }
    for (const Entrant& entrant : entrants_) {
      if (entrant.side == Side::Copy) continue;
      compute(entrant);
      if (std::ranges::equal(out_, expected, agrees)) continue;
      throw Error(fmt::format("{} on {} at n = {}: {} differs from {}", benchmark_.function, benchmark_.type,
                              level_, entrant.setting.name,
                              peer == entrants_.end() ? "the cube" : peer->setting.name));
    }
  }

  void time() {
    for (int round = 0; round < kRounds; ++round) {
      for (Entrant& entrant : entrants_) {
        if (round >= 2 && entrant.seconds > kHopeless * best(entrant.side, entrant.threads)->seconds)
          continue;
        take_cores(entrant);
        entrant.seconds = std::min(entrant.seconds, native::time_briefly(entrant.setting.run));
      }
    }
  }

  Cell cell(int threads) const {
    Cell cell{level_, threads, best(Side::Ours, threads)->seconds};
    const Entrant* untuned = best(Side::Untuned, threads);
    cell.untuned = untuned ? untuned->seconds : cell.ours;
    if (const Entrant* copy = best(Side::Copy, threads)) cell.copy = copy->seconds;
    if (const Entrant* peer = best(Side::Peer, threads))
      std::tie(cell.best_peer, cell.theirs) = std::pair(peer->setting.name, peer->seconds);
    cell.compile_seconds = compile_seconds_;
    return cell;
  }

  void print_errors() {
    std::vector<std::complex<long double>> exact = precise_fourier(in_[0], level_);
    const std::span parts(reinterpret_cast<long double*>(exact.data()), 2 * exact.size());
    fmt::print("{} on {} at n = {}, error over norm:", benchmark_.function, benchmark_.type, level_);
    for (const Entrant& entrant : entrants_) {
      if (entrant.side == Side::Copy || entrant.threads > 1) continue;
      compute(entrant);
      fmt::print("  {} {:.2e}", entrant.setting.name, error_of(out_[0], parts));
    }
    fmt::print("\n");
  }

 private:
  void enter_ours(const Rules& rules, int threads) {
    NativeOptions options = rules.native;
    options.threads = threads;
    const auto enter = [&](Side side, const char* name) {
      options.choices = side == Side::Ours ? std::nullopt : std::optional(native::Choices{});
      const auto kernel = std::make_shared<NativeKernel>(plan_, options);
      compile_seconds_ = std::max(compile_seconds_, kernel->compile_seconds());
      std::vector<void*> arrays;
      for (std::vector<Column>* columns : {&in_, &out_}) {
        for (Column& column : *columns) arrays.push_back(column.data());
      }
      entrants_.push_back(
          {side, threads, {name, [=] { static_cast<void>(kernel->run_on_words(arrays, threads)); }}});
    };
    enter(Side::Untuned, "untuned");
    if (rules.tune_seconds > 0) native::tune(plan_, options, {rules.tune_seconds});
    enter(Side::Ours, "ours");
  }

  void enter_peers(int threads) {
    for (const Peer* peer : Peer::all()) {
      if (peer->task != benchmark_.task && peer->task != Task::Copy) continue;
      for (Setting& setting : peer->prepare({in_, out_, level_, threads}))
        entrants_.push_back(
            {peer->task == Task::Copy ? Side::Copy : Side::Peer, threads, std::move(setting)});
    }
  }

  // The peers' threads and ours spin for a while after a run, on cores that the other side needs.
  void take_cores(const Entrant& entrant) {
    const bool is_ours = entrant.side == Side::Ours || entrant.side == Side::Untuned;
    if (entrant.threads == 1 || std::exchange(we_hold_cores_, is_ours) == is_ours) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(15));
    native::time_briefly(entrant.setting.run);
  }

  void compute(const Entrant& entrant) {
    for (Column& column : out_) std::ranges::fill(parts_of<char>(column), 0);
    entrant.setting.take_input();
    entrant.setting.run();
    entrant.setting.give_output();
  }

  // We are timed on just the threads that we are given.
  const Entrant* best(Side side, int threads) const {
    const int fewest = side == Side::Peer || side == Side::Copy ? 1 : threads;
    const Entrant* best = nullptr;
    for (const Entrant& entrant : entrants_) {
      if (entrant.side != side || entrant.threads < fewest || entrant.threads > threads) continue;
      if (!best || entrant.seconds < best->seconds) best = &entrant;
    }
    return best;
  }

  const Benchmark& benchmark_;
  int level_;
  Plan plan_;
  std::vector<Column> in_;
  std::vector<Column> out_;
  std::vector<Entrant> entrants_;
  double compile_seconds_ = 0;
  bool we_hold_cores_ = false;
};

}  // namespace

std::vector<Cell> hold_contest(const Benchmark& benchmark, int level, const Rules& rules) {
  Contest contest(benchmark, level, rules);
  contest.check();
  contest.time();
  std::vector<Cell> cells;
  for (const int threads : rules.threads) cells.push_back(contest.cell(threads));
  return cells;
}

void compare_errors(const Benchmark& benchmark, int level, const Rules& rules) {
  Contest(benchmark, level, rules).print_errors();
}

}  // namespace tiezip::bench
