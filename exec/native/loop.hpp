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
  };
  struct Step {
    const Formula* formula = nullptr;
    std::vector<Operand> inputs;
    Index position;
  };

  int dimensions = 0;
  std::vector<Access> loads;
  std::vector<Step> steps;
  std::vector<Access> stores;
  std::vector<Operand> stored;  // by each of `stores`
};

}  // namespace tiezip::native
