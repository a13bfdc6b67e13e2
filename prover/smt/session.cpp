#include "prover/smt/session.hpp"

#include <condition_variable>
#include <functional>
#include <optional>
#include <thread>
#include <utility>

namespace tiezip::smt {
namespace {

constexpr std::chrono::milliseconds kWatchInterval(10);
constexpr int kInterruptions = 10;

// A context with the thread that does its checks, one at a time.
class Worker {
 public:
  Worker() : thread_([desk = desk_] { serve(*desk); }) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  ~Worker() {
    std::unique_lock lock(desk_->mutex);
    desk_->is_closed = true;
    desk_->changed.notify_all();
    const bool is_busy = desk_->is_busy;
    lock.unlock();
    if (is_busy) {
      thread_.detach();
    } else {
      thread_.join();
    }
  }

  const std::shared_ptr<z3::context>& context() const { return context_; }

  void start(std::function<z3::check_result()> check) {
    const std::lock_guard lock(desk_->mutex);
    desk_->check = std::move(check);
    desk_->is_busy = true;
    desk_->changed.notify_all();
  }

  // Nothing if it is still busy after a short wait.
  std::optional<z3::check_result> result() {
    std::unique_lock lock(desk_->mutex);
    if (!desk_->changed.wait_for(lock, kWatchInterval, [&] { return !desk_->is_busy; })) return std::nullopt;
    return desk_->result;
  }

 private:
  struct Desk {
    std::mutex mutex;
    std::condition_variable changed;
    std::function<z3::check_result()> check;
    z3::check_result result = z3::unknown;
    bool is_busy = false;
    bool is_closed = false;
  };

  static void serve(Desk& desk) {
    std::unique_lock lock(desk.mutex);
    while (true) {
      desk.changed.wait(lock, [&] { return desk.is_busy || desk.is_closed; });
      if (desk.is_closed) return;
      std::function<z3::check_result()> check = std::exchange(desk.check, {});
      lock.unlock();
      const z3::check_result result = std::exchange(check, {})();
      lock.lock();
      desk.result = result;
      desk.is_busy = false;
      desk.changed.notify_all();
    }
  }

  std::shared_ptr<z3::context> context_ = std::make_shared<z3::context>();
  std::shared_ptr<Desk> desk_ = std::make_shared<Desk>();
  std::thread thread_;
};

thread_local std::optional<Worker> worker;

bool has_run_out(const Budget& budget) {
  try {
    budget.limited_to(0).check();
    return false;
  } catch (const Stopped&) {
    return true;
  }
}

}  // namespace

std::shared_ptr<z3::context> thread_context() { return (worker ? *worker : worker.emplace()).context(); }

z3::check_result check_in_time(z3::solver& solver, std::shared_ptr<void> owner, const Budget& budget) {
  worker->start([&solver, owner = std::move(owner)] {
    try {
      return solver.check();
    } catch (const std::exception&) {
      // Z3 also throws when one of its limits is passed.
      return z3::unknown;
    }
  });
  while (!has_run_out(budget)) {
    if (const auto result = worker->result()) return *result;
  }
  for (int left = kInterruptions; left > 0; --left) {
    worker->context()->interrupt();
    if (worker->result()) break;
  }
  // An interruption can linger in a context.
  worker.reset();
  return z3::unknown;
}

}  // namespace tiezip::smt
