#include "exec/native/tuning.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <sstream>

#include <fmt/core.h>

#include "exec/data/memory.hpp"
#include "exec/native/compiler.hpp"
#include "exec/native/program.hpp"
#include "rewriter/base/budget.hpp"
#include "rewriter/base/digest.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/files.hpp"

namespace tiezip::native {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kFormat = "tiezip-tuning-1";
constexpr int kRounds = 5;
// A candidate must take less than this share of the best one's time, or noise would choose.
constexpr double kMargin = 0.97;
constexpr double kHopeless = 1.25;

double seconds_since(Budget::Clock::time_point start) {
  return std::chrono::duration<double>(Budget::Clock::now() - start).count();
}

GeneratedCode code_with(const Choices& choices, const Plan& plan, const NativeOptions& options,
                        Routes routes) {
  Target target = this_machine(options);
  target.choices = choices;
  target.row_bits = rows_at_once(plan, options);
  return generate(plan, target, routes);
}

// It is named by the untuned code, and so is of no use to a generator that has changed.
std::optional<fs::path> record_path(const GeneratedCode& untuned, int threads) {
  const std::optional<Compiler> compiler = Compiler::find();
  const std::optional<fs::path> folder = cache_folder("tuning");
  if (!compiler || !folder) return std::nullopt;
  return *folder / fmt::format("{}-{}", compiler->key_of(untuned.text), threads);
}

std::string to_record(const Choices& choices) {
  std::string text = fmt::format("{}\n", kFormat);
  for (const Knob& knob : kKnobs) text += fmt::format("{} {}\n", knob.name, choices.*knob.member);
  return text;
}

// A record that is missing or damaged gives the estimates.
Choices recall(const std::optional<fs::path>& path) try {
  if (std::error_code ignored; !path || !fs::exists(*path, ignored)) return {};
  const std::string text = read_file(*path, 1 << 12);
  std::istringstream words(text);
  std::string word;
  words >> word;
  Choices choices;
  for (const Knob& knob : kKnobs) {
    if (int value = 0; words >> word >> value && std::ranges::count(knob.values, value) > 0)
      choices.*knob.member = value;
  }
  return to_record(choices) == text ? choices : Choices{};
} catch (const Error&) {
  return {};
}

// The likeliest first, as time is short: a knob's next value comes after the first of a few more knobs. A
// last 0 takes a change back.
std::vector<std::pair<int Choices::*, int>> trials(int threads) {
  constexpr std::size_t kDelay = 4;
  std::multimap<std::size_t, std::pair<int Choices::*, int>> by_rank;
  for (std::size_t place = 0; place < kKnobs.size(); ++place) {
    const Knob& knob = kKnobs[place];
    if (knob.member == &Choices::sharing && threads == 1) continue;
    for (std::size_t i = 0; i <= knob.values.size(); ++i)
      by_rank.insert({place + kDelay * i, {knob.member, i < knob.values.size() ? knob.values[i] : 0}});
  }
  std::vector<std::pair<int Choices::*, int>> in_order;
  in_order.reserve(by_rank.size());
  for (const auto& [rank, trial] : by_rank) in_order.push_back(trial);
  return in_order;
}

class Tuner {
 public:
  Tuner(const Plan& plan, const NativeOptions& options, const TuningLimits& limits)
      : plan_(plan), options_(options), limits_(limits), best_kernel_(kernel_with(best_)) {
    is_new(best_);
    std::vector<double> sizes;
    for (const Slot& slot : given_columns(plan))
      sizes.push_back(std::ldexp(static_cast<double>(atom_bytes(slot.atom) * options.rows), slot.level));
    require_memory(std::accumulate(sizes.begin(), sizes.end(), 0.0), "tuning");
    // Zeros will do, since the code does the same on any data.
    for (const double bytes : sizes)
      arrays_.push_back(columns_.emplace_back(Base::U8, static_cast<std::size_t>(bytes)).data());
  }

  Choices search(const Choices& remembered) {
    consider(remembered);
    for (std::optional<Choices> before; before != best_ && has_time();) {
      before = best_;
      for (const auto& [member, value] : trials(options_.threads)) {
        Choices candidate = best_;
        candidate.*member = value;
        if (candidate != best_ && has_time()) consider(candidate);
      }
    }
    return best_;
  }

 private:
  bool has_time() const {
    if (limits_.cancelled && *limits_.cancelled) throw Stopped(StopReason::Cancelled);
    const double share = seconds_since(start_) / limits_.seconds;
    limits_.progress("tuning", static_cast<std::uint64_t>(100 * std::min(1.0, share)), 100);
    return share < 1;
  }

  // Many choices make no difference to a given plan.
  bool is_new(const Choices& choices) {
    return seen_.insert(digest(code_with(choices, plan_, options_, Routes::LeftOut).text)).second;
  }

  NativeKernel kernel_with(const Choices& choices) const {
    NativeOptions options = options_;
    options.choices = choices;
    return NativeKernel(plan_, options);
  }

  void consider(const Choices& choices) {
    if (!is_new(choices)) return;
    NativeKernel kernel = kernel_with(choices);
    const auto time = [&](NativeKernel& timed) {
      return time_briefly([&] { static_cast<void>(timed.run_on_words(arrays_, options_.threads)); });
    };
    double best = std::numeric_limits<double>::infinity();
    double candidate = best;
    for (int round = 0; round < kRounds && (round < 2 || candidate < kHopeless * best); ++round) {
      best = std::min(best, time(best_kernel_));
      candidate = std::min(candidate, time(kernel));
    }
    if (candidate >= kMargin * best) return;
    best_ = choices;
    best_kernel_ = std::move(kernel);
  }

  Budget::Clock::time_point start_ = Budget::Clock::now();
  const Plan& plan_;
  const NativeOptions& options_;
  const TuningLimits& limits_;
  Choices best_;
  NativeKernel best_kernel_;
  std::set<std::string> seen_;
  std::vector<Column> columns_;
  std::vector<void*> arrays_;
};

}  // namespace

GeneratedCode code_for(const Plan& plan, const NativeOptions& options, Routes routes) {
  if (options.choices) return code_with(*options.choices, plan, options, routes);
  GeneratedCode untuned = code_with({}, plan, options, Routes::LeftOut);
  const Choices choices = recall(record_path(untuned, options.threads));
  if (choices == Choices{} && routes == Routes::LeftOut) return untuned;
  return code_with(choices, plan, options, routes);
}

Choices tune(const Plan& plan, const NativeOptions& options, const TuningLimits& limits) {
  Tuner tuner(plan, options, limits);
  const std::optional<fs::path> path =
      record_path(code_with({}, plan, options, Routes::LeftOut), options.threads);
  const Choices winner = tuner.search(recall(path));
  try {
    if (path) write_file(*path, to_record(winner));
  } catch (const Error&) {
    return winner;
  }
  return winner;
}

double time_briefly(const std::function<void()>& run) {
  constexpr double kSeconds = 0.001;
  constexpr double kPastTheCaches = 0.01;
  Budget::Clock::time_point start = Budget::Clock::now();
  run();
  if (const double first = seconds_since(start); first > kPastTheCaches) return first;
  start = Budget::Clock::now();
  for (long runs = 0, batch = 1;; batch *= 2) {
    for (; runs < batch; ++runs) run();
    if (const double seconds = seconds_since(start); seconds >= kSeconds)
      return seconds / static_cast<double>(runs);
  }
}

}  // namespace tiezip::native
