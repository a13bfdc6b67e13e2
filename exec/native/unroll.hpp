#pragma once

#include <functional>

#include "exec/plan/plan.hpp"

namespace tiezip::native {

// What is known of each routine of a plan, and copies of them with calls put in.
class Unroller {
 public:
  explicit Unroller(const Plan& plan);

  // Whether a procedure is nothing but maps.
  bool is_pointwise(std::size_t procedure) const;
  // The instructions that a routine takes as straight-line code. Infinite if it has a route.
  double size(std::size_t routine) const;
  // The bytes that one call has in use at a time, roughly.
  double width(std::size_t routine) const { return facts_[routine].width; }

  // Whether it calls one routine more than once.
  bool calls_repeatedly(std::size_t routine) const { return facts_[routine].calls_repeatedly; }

  Routine without_calls(const Routine& routine) const;
  // With a few turns put in of each chain of calls that only move atoms, to make one trip through memory.
  // The routine's own calls that `stays` accepts are left.
  Routine with_moves_merged(const Routine& routine, const std::function<bool(const CallGroup&)>& stays) const;

 private:
  struct Facts {
    double instructions = 0;  // without loads and stores
    double width = 0;
    bool only_moves = true;  // and makes at most one call
    bool calls_repeatedly = false;
  };
  Facts facts_of(const Routine& routine) const;
  double size_of(const Procedure& procedure) const;

  const Plan& plan_;
  std::vector<double> procedure_sizes_;
  std::vector<Facts> facts_;
};

}  // namespace tiezip::native
