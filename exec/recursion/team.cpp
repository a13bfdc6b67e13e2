#include "exec/recursion/team.hpp"

#include <algorithm>
#include <future>

#include "exec/recursion/worker.hpp"

namespace tiezip::recursion {
namespace {

using namespace std::chrono_literals;

constexpr int kMostThreads = 128;
// A run that ends within it starts no second thread.
constexpr auto kHeadStart = 100us;

}  // namespace

Team::Team(const CompiledProgram& program, const TeamOptions& options)
    : program(program), races_left(program.functions.size()) {
  const int threads = std::clamp(options.threads, 1, kMostThreads);
  for (int i = 0; i < threads; ++i) workers.emplace_back(*this, limits::kRecursionBytes / threads);
  idle = threads - 1;
  for (std::size_t i = 0; i < races_left.size(); ++i)
    races_left[i] = options.is_plain || program.functions[i].phases.empty() ? 0 : kRacesToWin;
}

void Team::fail(long reason) {
  long none = 0;
  if (!fault.compare_exchange_strong(none, reason)) return;
  for (Worker& worker : workers) worker.thread.close();
}

TeamResult run_team(const CompiledProgram& program, const Batch& roots, long count,
                    const TeamOptions& options) {
  Team team(program, options);
  std::promise<void> finish;
  const std::future<void> finished = finish.get_future();
  std::atomic<bool> is_over = false;
  Worker& leader = team.workers.front();
  const auto lead = [&] {
    leader.run({.batch = roots, .end = count});
    is_over = true;
    finish.set_value();
  };
  if (!leader.thread.start(lead)) throw std::bad_alloc();
  if (finished.wait_for(kHeadStart) != std::future_status::ready) {
    for (Worker& helper : team.workers) {
      if (&helper != &leader) helper.thread.start([&] { helper.help_until([&] { return is_over.load(); }); });
    }
  }
  while (finished.wait_for(10ms) != std::future_status::ready) {
    if (options.cancelled && *options.cancelled) team.fail(kNoRoom);
  }
  TeamResult result{.fault = team.fault};
  for (Worker& worker : team.workers) {
    worker.thread.join();
    result.wide_calls += worker.wide_calls;
  }
  return result;
}

}  // namespace tiezip::recursion
