#include "workspace/task_pool.hpp"

#include <future>
#include <vector>

#include "rewriter/base/deep_stack.hpp"

namespace tiezip {

void TaskPool::add(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  waiting_.push_back(std::move(task));
  ++unfinished_;
  changed_.notify_one();
}

void TaskPool::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return failure_ || unfinished_ == 0 || !waiting_.empty(); });
    if (failure_ || unfinished_ == 0) break;
    const std::function<void()> task = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    std::exception_ptr failure;
    try {
      task();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    --unfinished_;
    if (failure) failure_ = failure;
  }
  changed_.notify_all();
}

void TaskPool::run(unsigned threads) {
  if (waiting_.empty()) return;
  std::vector<std::future<void>> workers;
  for (unsigned i = 0; i < threads; ++i)
    workers.push_back(std::async(std::launch::async, [this] { on_deep_stack([this] { work(); }); }));
  for (std::future<void>& worker : workers) worker.get();
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace tiezip
