#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "rewriter/base/budget.hpp"
#include "rewriter/base/error.hpp"

namespace tiezip::gui {

// What a job may use of the Background that started it, from any thread.
class Job {
 public:
  Job() : cancelled_(std::make_shared<std::atomic<bool>>(false)) {}

  const std::atomic<bool>* cancelled() const { return cancelled_.get(); }
  // One with no limit but cancellation.
  Budget budget() const { return {std::chrono::years(2), cancelled()}; }
  // Calls `action` on the GUI thread, unless the job is cancelled by then.
  void post(std::function<void()> action) const;

 private:
  friend class Background;
  std::shared_ptr<std::atomic<bool>> cancelled_;
};

// Runs one job at a time on a deep stack, off the GUI thread. A new job supersedes the one before, of which
// nothing more is delivered.
class Background {
 public:
  using Failed = std::function<void(const Error&)>;

  Background() = default;
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() { cancel(); }

  // `work(const Job&)` may outlive this object, so it must own all that it uses. On the GUI thread, `done`
  // gets its result, or `failed` whatever it threw.
  template <class Work, class Done>
  void start(Work work, Done done, Failed failed) {
    launch(
        [work = std::move(work), done = std::move(done)](const Job& job) mutable -> std::function<void()> {
          auto result = std::make_shared<decltype(work(job))>(work(job));
          return [done, result]() mutable { done(std::move(*result)); };
        },
        std::move(failed));
  }

  void cancel();
  bool is_running() const { return is_running_; }

 private:
  void launch(std::function<std::function<void()>(const Job&)> work, Failed failed);

  Job job_;
  bool is_running_ = false;
};

}  // namespace tiezip::gui
