#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace tiezip {

// Threads for forks, which may nest. A fork ends as if its parts had run in order, up to the first that
// throws. The first caller is worker 0, and the others start when they are first needed.
class ThreadPool {
  struct Fork;

 public:
  enum class Stack { Usual, Deep };
  // One part of a fork.
  struct Ticket {
    Fork* fork = nullptr;
    std::size_t index = 0;
    std::size_t worker = 0;

    // Whether an earlier part has thrown, of this fork or of one around it.
    bool is_void() const;
  };
  using Job = std::function<void(const Ticket&)>;
  struct Outcome {
    std::size_t parts = 0;  // that count: all, or those up to and with the one that threw
    std::exception_ptr failure;
  };

  ThreadPool(std::size_t size, Stack stack) : size_(size), stack_(stack) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  // Runs the parts of a fork that is made by the part `within`; on this thread alone unless `is_long`.
  Outcome fork(const Ticket& within, std::size_t parts, bool is_long, const Job& job);
  // Runs an outermost fork, and passes on what a part throws.
  void run(std::size_t parts, const Job& job);
  // Gives the fork of a running part one more, unless one has thrown.
  void add_part(const Ticket& running);

 private:
  struct Fork {
    Ticket within;
    const Job& job;
    std::atomic<std::size_t> parts;  // falls when one throws
    std::size_t next = 0;
    std::size_t running = 0;
    std::exception_ptr failure;
  };

  void start_threads(std::size_t most);
  void serve(std::size_t worker);
  // Runs one waiting part of `fork` or of a fork within it; without `fork`, any. False if there is none.
  bool help(std::unique_lock<std::mutex>& lock, const Fork* fork, std::size_t worker);

  std::size_t size_;
  Stack stack_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Fork*> open_;  // the oldest first
  bool is_dismissed_ = false;
};

}  // namespace tiezip
