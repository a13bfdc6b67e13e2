#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace tiezip {

// Threads that share out numbered jobs. The caller is worker 0, and the others start when first needed.
class Crew {
 public:
  using Job = std::function<void(std::size_t index, std::size_t worker)>;

  explicit Crew(std::size_t size) : size_(size) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  // Returns when no job is running any more, and passes on what one of them throws.
  void run(std::size_t count, const Job& job);

 private:
  void serve(std::size_t worker);
  void take_jobs(std::unique_lock<std::mutex>& lock, std::size_t worker);

  std::size_t size_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable finished_;
  const Job* job_ = nullptr;
  std::size_t count_ = 0;
  std::size_t next_ = 0;
  std::size_t running_ = 0;
  std::exception_ptr failure_;
  bool is_dismissed_ = false;
};

}  // namespace tiezip
