#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>

namespace tiezip {

// Runs tasks, in the order added, on threads with deep stacks. A task may add others.
class TaskPool {
 public:
  void add(std::function<void()> task);
  // Returns when all are done. If one throws, no other starts, and this passes it on.
  void run(unsigned threads);

 private:
  void work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> waiting_;
  std::size_t unfinished_ = 0;
  std::exception_ptr failure_;
};

}  // namespace tiezip
