#pragma once

#include <memory>

#include <z3++.h>

#include "rewriter/base/budget.hpp"

namespace tiezip::smt {

// The calling thread's context, made when it is first needed.
std::shared_ptr<z3::context> thread_context();

// solver.check(), or `unknown` soon after the budget's time is up or it is cancelled.
//
// Z3's own timers can deadlock in 4.8.12, and some of its algorithms ignore an interruption. So it works on a
// thread of its own, which is left behind with its context if it does not stop. For that case `owner` must
// own the context and everything that was made in it, and after `unknown` none of that may be touched.
z3::check_result check_in_time(z3::solver& solver, std::shared_ptr<void> owner, const Budget& budget);

}  // namespace tiezip::smt
