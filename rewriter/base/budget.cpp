#include "rewriter/base/budget.hpp"

#include <algorithm>

namespace tiezip {

const char* Stopped::what() const noexcept {
  switch (reason_) {
    case StopReason::Work: return "the budget of work ran out";
    case StopReason::Time: return "the time ran out";
    case StopReason::Cancelled: break;
  }
  return "cancelled";
}

Budget::Budget(std::chrono::duration<double> time, const std::atomic<bool>* cancelled)
    : cancelled_(cancelled) {
#ifdef TIEZIP_SANITIZED
  time *= 5;  // the same work takes about that much longer, and must still get the same verdict
#endif
  if (time < std::chrono::years(1)) deadline_ = Clock::now() + std::chrono::ceil<Clock::duration>(time);
}

Budget Budget::limited_to(std::uint64_t work) const {
  Budget part = *this;
  part.spent_ = 0;
  part.next_check_ = 0;
  part.work_ = work;
  return part;
}

void Budget::check() {
  constexpr std::uint64_t kWorkBetweenClockReadings = 1024;
  if (cancelled_ && cancelled_->load(std::memory_order_relaxed)) throw Stopped(StopReason::Cancelled);
  if (spent_ > work_) throw Stopped(StopReason::Work);
  if (deadline_ != Clock::time_point::max() && Clock::now() > deadline_) throw Stopped(StopReason::Time);
  next_check_ = std::min(spent_ + kWorkBetweenClockReadings, work_);
}

}  // namespace tiezip
