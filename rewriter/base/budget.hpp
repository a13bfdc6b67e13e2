#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <limits>

namespace tiezip {

enum class StopReason { Work, Time, Cancelled };

// Thrown when a Budget runs out. It says nothing about the input, so it is no Error.
class Stopped : public std::exception {
 public:
  explicit Stopped(StopReason reason) : reason_(reason) {}
  StopReason reason() const { return reason_; }
  const char* what() const noexcept override;

 private:
  StopReason reason_;
};

// What one search or evaluation may use. Work is counted, so a limit on it gives the same result each time.
class Budget {
 public:
  using Clock = std::chrono::steady_clock;

  // No limit.
  Budget() = default;
  Budget(std::chrono::duration<double> time, const std::atomic<bool>* cancelled);

  // A budget with this one's deadline and cancellation, and `work` units of its own.
  Budget limited_to(std::uint64_t work) const;

  void spend(std::uint64_t work = 1) {
    spent_ += work;
    if (spent_ >= next_check_) check();
  }
  // Throws Stopped if the budget has run out.
  void check();

  std::uint64_t spent() const { return spent_; }
  Clock::time_point deadline() const { return deadline_; }

 private:
  std::uint64_t spent_ = 0;
  std::uint64_t next_check_ = 0;
  std::uint64_t work_ = std::numeric_limits<std::uint64_t>::max();
  Clock::time_point deadline_ = Clock::time_point::max();
  const std::atomic<bool>* cancelled_ = nullptr;
};

}  // namespace tiezip
