#include "exec/tree/team.hpp"

#include <algorithm>

#include "rewriter/base/deep_stack.hpp"

namespace tiezip::tree {
namespace {

std::exception_ptr failure_of(const Team::Job& job, const Team::Ticket& ticket) {
  try {
    job(ticket);
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

bool Team::Ticket::is_void() const {
  return fork && (index >= fork->parts.load(std::memory_order_relaxed) || fork->within.is_void());
}

Team::~Team() {
  {
    const std::lock_guard lock(mutex_);
    is_dismissed_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

Team::Outcome Team::run(const Ticket& within, std::size_t parts, bool is_long, const Job& job) {
  Fork fork{within, job, parts};
  if (!is_long || size_ == 1) {
    while (fork.next < parts && !fork.failure) fork.failure = failure_of(job, {&fork, fork.next++});
    return {fork.next, fork.failure};
  }
  std::unique_lock lock(mutex_);
  if (threads_.size() + 1 < size_) threads_.emplace_back(&Team::serve, this);
  open_.push_back(&fork);
  changed_.notify_all();
  // Work from outside the fork might never end, and so hide a ⊥ within it.
  while (fork.next < fork.parts || fork.running > 0) {
    if (!help(lock, &fork)) changed_.wait(lock);
  }
  std::erase(open_, &fork);
  return {fork.parts, fork.failure};
}

void Team::serve() try {
  on_deep_stack([&] {
    std::unique_lock lock(mutex_);
    while (!is_dismissed_) {
      if (!help(lock, nullptr)) changed_.wait(lock);
    }
  });
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): with no stack for this thread, the others
                                   // do all
}

bool Team::help(std::unique_lock<std::mutex>& lock, const Fork* fork) {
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
  const std::exception_ptr failure = failure_of(taken.job, {&taken, index});
  lock.lock();
  if (failure && index < taken.parts) {
    taken.parts = index + 1;
    taken.failure = failure;
  }
  if (--taken.running == 0) changed_.notify_all();
  return true;
}

}  // namespace tiezip::tree
