#pragma once

#include "exec/native/index.hpp"

namespace tiezip::native {

// Where the atoms of a column lie.
struct Location {
  int array = 0;
  int array_level = 0;  // an aligned run of up to 2^array_level atoms that holds one of them can be read
  Index index;

  Location at(const Index& inner) const { return {array, array_level, index.at(inner)}; }
  Location half(int dimension, bool side) const { return {array, array_level, index.half(dimension, side)}; }
  friend auto operator<=>(const Location&, const Location&) = default;
};

// Whether the number changes by the same amount from each setting to the next.
bool is_linear(const Index& index);

// The same loads, formulas and stores for each setting of some dimensions. No two settings store to one
// place, and none reads a place that another changes.
struct Loop {
  // A load's value, or one output of a step.
  struct Operand {
    bool is_loaded = false;
    std::size_t number = 0;
    std::size_t output = 0;
  };
  struct Access {
    Type atom;
    Location location;
    // A load may be of the atom that many places further on. Where a load is outside the column, which lies
    // in the address bits `span`, it gives any atom.
    long slide = 0;
    Mask span = 0;
  };

  struct Apply {
    const Formula* formula = nullptr;
    Index position;
  };
  // Its first input, but input k + 1 where places[k] is 0. No two places are 0 at once.
  struct Patch {
    Type atom;
    std::vector<Index> places;
  };
  // A running total of its inputs along the lowest dimensions. It gives the atoms of each state, and then,
  // unless it is a tree, those of the state before.
  struct Running {
    const Formula* combine = nullptr;
    bool is_tree = false;  // as in a Scan
    // The state before each run, if there is one; of a tree, the total of each run that is a part of it.
    std::vector<Access> carries;
    bool is_seeded = false;  // whether the first run has one
  };
  // Its input as it was that many settings before.
  struct Delay {
    Type atom;
    int distance = 0;
  };
  struct Step {
    std::variant<Apply, Patch, Running, Delay> form;
    std::vector<Operand> inputs;
  };
  // An atom of the last state of each run.
  struct Total {
    Operand state;
    Access to;
  };

  int dimensions = 0;
  int run_bits = 0;  // the dimensions of a run, if any step has a running total
  std::vector<Access> loads;
  std::vector<Step> steps;
  std::vector<Access> stores;
  std::vector<Operand> stored;  // by each of `stores`
  std::vector<Total> totals;
  // For its delays, it starts one vector early, and stores nothing there. All its accesses are then linear.
  bool warms_up = false;
};

// Whether its operator takes more than the shuffles would that let it be applied less often.
bool is_costly(const Loop::Running& running);

// The instructions of one turn, roughly.
long size_of(const Loop& loop);
// The same, with more for those that take long.
long time_of(const Loop& loop);

}  // namespace tiezip::native
