#include "prover/smt/session.hpp"

#include <condition_variable>
#include <optional>

namespace tiezip::smt {
namespace {

constexpr std::chrono::milliseconds kWatchInterval(10);

thread_local std::optional<z3::context> thread_context;

}  // namespace

Session::Session(const Budget& budget)
    : context_(thread_context ? *thread_context : thread_context.emplace()) {
  watchdog_ = std::jthread([this, watched = budget.limited_to(0)](const std::stop_token& stop) mutable {
    std::mutex mutex;
    std::condition_variable_any stopped;
    std::unique_lock lock(mutex);
    while (!stopped.wait_for(lock, stop, kWatchInterval, [&] { return stop.stop_requested(); })) {
      try {
        watched.check();
      } catch (const Stopped&) {
        was_interrupted_ = true;
        context_.interrupt();
      }
    }
  });
}

Session::~Session() {
  watchdog_.request_stop();
  watchdog_.join();
  // An interruption can linger in a context.
  if (was_interrupted_) thread_context.reset();
}

}  // namespace tiezip::smt
