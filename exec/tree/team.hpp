#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace tiezip::tree {

// Threads for forks that nest. A fork ends as if its parts had run in order, up to the first that throws.
class Team {
  struct Fork;

 public:
  // One part of a fork.
  struct Ticket {
    const Fork* fork = nullptr;
    std::size_t index = 0;

    // Whether an earlier part has thrown, of this fork or of one around it.
    bool is_void() const;
  };
  using Job = std::function<void(const Ticket&)>;
  struct Outcome {
    std::size_t parts = 0;  // that count: all, or those up to and with the one that threw
    std::exception_ptr failure;
  };

  explicit Team(std::size_t size) : size_(size) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  // Runs the parts of a fork that is made by the part `within`; on this thread alone unless `is_long`.
  Outcome run(const Ticket& within, std::size_t parts, bool is_long, const Job& job);

 private:
  struct Fork {
    Ticket within;
    const Job& job;
    std::atomic<std::size_t> parts;  // falls when one throws
    std::size_t next = 0;
    std::size_t running = 0;
    std::exception_ptr failure;
  };

  void serve();
  // Runs one waiting part of `fork` or of a fork within it; without `fork`, any. False if there is none.
  bool help(std::unique_lock<std::mutex>& lock, const Fork* fork);

  std::size_t size_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Fork*> open_;  // the oldest first
  bool is_dismissed_ = false;
};

}  // namespace tiezip::tree
