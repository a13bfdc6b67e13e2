#pragma once

#include <thread>

#include <z3++.h>

#include "rewriter/base/budget.hpp"

namespace tiezip::smt {

// One use of the thread's Z3 context, which is interrupted once the budget's time is up or it is cancelled.
// Z3's own timers would do the former, but in 4.8.12 they can deadlock. Nothing made in the context may
// outlive the session.
class Session {
 public:
  explicit Session(const Budget& budget);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  z3::context& context() const { return context_; }

 private:
  z3::context& context_;
  bool was_interrupted_ = false;
  std::jthread watchdog_;
};

}  // namespace tiezip::smt
