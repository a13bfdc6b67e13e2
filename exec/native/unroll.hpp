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

  // Whether it only moves atoms, and makes at most one call.
  bool only_moves(std::size_t routine) const { return facts_[routine].only_moves; }
  // Whether it gives scalars by maps and by one group of calls, which share out its lists or take shorter
  // ones, and are of such a routine too.
  bool is_reduction(std::size_t routine) const { return facts_[routine].is_reduction; }

  // The code that stands for each call of a group, and a count that goes on to the calls within it.
  struct Opened {
    Routine code;
    int turns = 0;
  };
  // Empty for calls that stay. `caller` is the routine so far.
  using Opener =
      std::function<std::optional<Opened>(const Routine& caller, const CallGroup& group, int turns)>;
  static Routine with_calls_put_in(const Routine& routine, const Opener& open);
  Routine without_calls(const Routine& routine) const;

 private:
  struct Facts {
    double instructions = 0;  // without loads and stores
    double width = 0;
    bool only_moves = true;
    bool is_reduction = false;
    bool calls_repeatedly = false;
  };
  Facts facts_of(const Routine& routine) const;
  bool reduces(const Routine& routine) const;
  double size_of(const Procedure& procedure) const;

  const Plan& plan_;
  std::vector<double> procedure_sizes_;
  std::vector<Facts> facts_;
};

}  // namespace tiezip::native
