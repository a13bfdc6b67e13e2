#include "exec/cube/crew.hpp"

#include <algorithm>
#include <utility>

namespace tiezip {

Crew::~Crew() {
  {
    const std::lock_guard lock(mutex_);
    is_dismissed_ = true;
  }
  posted_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Crew::run(std::size_t count, const Job& job) {
  while (threads_.size() + 1 < std::min(size_, count))
    threads_.emplace_back(&Crew::serve, this, threads_.size() + 1);
  std::unique_lock lock(mutex_);
  job_ = &job;
  count_ = count;
  next_ = 0;
  if (count > 1) posted_.notify_all();
  take_jobs(lock, 0);
  finished_.wait(lock, [&] { return running_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Crew::serve(std::size_t worker) {
  std::unique_lock lock(mutex_);
  while (true) {
    posted_.wait(lock, [&] { return is_dismissed_ || next_ < count_; });
    if (is_dismissed_) return;
    take_jobs(lock, worker);
    if (running_ == 0) finished_.notify_one();
  }
}

void Crew::take_jobs(std::unique_lock<std::mutex>& lock, std::size_t worker) {
  while (next_ < count_) {
    const std::size_t index = next_++;
    ++running_;
    lock.unlock();
    std::exception_ptr failure;
    try {
      (*job_)(index, worker);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    --running_;
    if (failure) {
      failure_ = failure;
      next_ = count_;
    }
  }
}

}  // namespace tiezip
