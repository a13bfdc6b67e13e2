#include "rewriter/base/thread_pool.hpp"

#include <algorithm>

#include "rewriter/base/deep_stack.hpp"

namespace tiezip {
namespace {

std::exception_ptr failure_of(const ThreadPool::Job& job, const ThreadPool::Ticket& ticket) {
  try {
    job(ticket);
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

bool ThreadPool::Ticket::is_void() const {
  return fork && (index >= fork->parts.load(std::memory_order_relaxed) || fork->within.is_void());
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    is_dismissed_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

ThreadPool::Outcome ThreadPool::fork(const Ticket& within, std::size_t parts, bool is_long, const Job& job) {
  Fork fork{within, job, parts};
  if (!is_long || size_ <= 1) {
    while (fork.next < fork.parts && !fork.failure)
      fork.failure = failure_of(job, {&fork, fork.next++, within.worker});
    return {fork.next, fork.failure};
  }
  std::unique_lock lock(mutex_);
  if (parts > 1) start_threads(parts - 1);
  open_.push_back(&fork);
  if (parts > 1) changed_.notify_all();
  // Work from outside the fork might never end, and so hide a failure within it.
  while (fork.next < fork.parts || fork.running > 0) {
    if (!help(lock, &fork, within.worker)) changed_.wait(lock);
  }
  std::erase(open_, &fork);
  return {fork.parts, fork.failure};
}

void ThreadPool::run(std::size_t parts, const Job& job) {
  if (const std::exception_ptr failure = fork({}, parts, true, job).failure) std::rethrow_exception(failure);
}

void ThreadPool::add_part(const Ticket& running) {
  const std::lock_guard lock(mutex_);
  if (running.fork->failure) return;
  start_threads(1);
  ++running.fork->parts;
  changed_.notify_all();
}

void ThreadPool::start_threads(std::size_t most) {
  for (; most > 0 && threads_.size() + 1 < size_; --most)
    threads_.emplace_back(&ThreadPool::serve, this, threads_.size() + 1);
}

void ThreadPool::serve(std::size_t worker) try {
  const auto work = [&] {
    std::unique_lock lock(mutex_);
    while (!is_dismissed_) {
      if (!help(lock, nullptr, worker)) changed_.wait(lock);
    }
  };
  stack_ == Stack::Deep ? on_deep_stack(work) : work();
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): with no stack for it, the others do all
}

bool ThreadPool::help(std::unique_lock<std::mutex>& lock, const Fork* fork, std::size_t worker) {
  const auto found = std::ranges::find_if(open_, [&](const Fork* each) {
    if (each->next >= each->parts) return false;
    while (each && each != fork) each = each->within.fork;
    return each == fork;
  });
  if (found == open_.end()) return false;
  Fork& taken = **found;
  const std::size_t index = taken.next++;
  ++taken.running;
  lock.unlock();
  const std::exception_ptr failure = failure_of(taken.job, {&taken, index, worker});
  lock.lock();
  if (failure && index < taken.parts) {
    taken.parts = index + 1;
    taken.failure = failure;
  }
  // The fork's maker needs waking only if another has ended it.
  if (--taken.running == 0 && worker != taken.within.worker) changed_.notify_all();
  return true;
}

}  // namespace tiezip
