#include "cli/check_watchdog.hpp"

#include <cstdlib>
#include <future>

#include <fmt/core.h>
#include <sys/resource.h>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "rewriter/base/deep_stack.hpp"
#include "rewriter/base/stopwatch.hpp"

namespace tiezip::cli {
namespace {

constexpr long kMostKibibytes = 1 << 20;
constexpr std::chrono::milliseconds kInterval(10);

long peak_kibibytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

[[noreturn]] void give_up(const Error& error) {
  report(error);
  std::_Exit(static_cast<int>(Exit::BadInput));
}

}  // namespace

std::string watched(double seconds, const std::function<std::string()>& work) {
  const Stopwatch stopwatch;
  const long before = peak_kibibytes();
  std::string result;
  std::future<void> done = std::async(std::launch::async, [&] { on_deep_stack([&] { result = work(); }); });
  while (done.wait_for(kInterval) == std::future_status::timeout) {
    if (peak_kibibytes() - before > kMostKibibytes)
      give_up(Error("the check needs more than the limit of 1 GiB of memory"));
    if (stopwatch.seconds() > seconds)
      give_up(Error(fmt::format("the check takes more than {} s", seconds), "raise --timeout"));
  }
  done.get();
  return result;
}

}  // namespace tiezip::cli
