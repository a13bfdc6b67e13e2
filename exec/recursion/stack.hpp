#pragma once

#include <functional>
#include <optional>

#include <pthread.h>

#include "rewriter/base/limits.hpp"

namespace tiezip::recursion {

// A thread whose stack starts at a multiple of kAlignment, with a limit for the stack pointer in its first
// word. So generated code finds that limit from the stack pointer alone, and tests it before each call.
class StackThread {
 public:
  static constexpr std::size_t kAlignment = limits::kRecursionBytes;

  // Pages are taken only as they are touched. Throws std::bad_alloc.
  explicit StackThread(std::size_t bytes);
  StackThread(const StackThread&) = delete;
  StackThread& operator=(const StackThread&) = delete;
  // Joins.
  ~StackThread();

  // `work` must not throw. False if the system has no thread to give.
  bool start(std::function<void()> work);
  void join();
  // From now on generated code finds no room. Any thread may call it.
  void close();

 private:
  char* floor_ = nullptr;
  std::size_t bytes_;
  std::function<void()> work_;
  std::optional<pthread_t> thread_;
};

}  // namespace tiezip::recursion
