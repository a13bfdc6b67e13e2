#pragma once

#include "exec/plan/plan.hpp"

namespace tiezip {

// A running total: state i is `combine` of state i - 1 and `lift` of element i. `combine` is associative,
// unless the scan `is_tree`. The states are then those of the first half of the list, and `combine` of the
// last of those and each state of the second half.
struct Scan {
  struct Output {
    enum class Form {
      Inclusive,  // element i is an atom of state i
      Exclusive,  // of state i - 1
      Total       // the scalar, or every element, is an atom of the last state
    };
    Form form = Form::Inclusive;
    std::size_t atom = 0;
  };
  Formula lift;
  Formula combine;
  // State -1, from the scalars. Without it, state 0 is the lifted element.
  std::optional<Formula> seed;
  std::vector<Output> outputs;
  bool is_tree = false;  // it then has no seed
};

// Element i of each output is element i - 1 of a list.
struct Shift {
  std::vector<std::size_t> sources;  // places in Law::lists
  Formula fill;                      // element 0, from the scalars and then the last element of each list
};

// What a procedure or a routine is proved to compute, however it does so.
struct Law {
  int level = 0;
  bool is_backward = false;  // elements count from the end
  // The places of the distinct columns that the call reads.
  std::vector<std::size_t> lists;
  std::vector<std::size_t> scalars;
  std::variant<Scan, Shift> form;
};

struct Callee {
  bool is_routine = false;
  std::size_t number = 0;
  friend auto operator<=>(const Callee&, const Callee&) = default;
};

// The items at those places.
template <class T>
std::vector<T> items_at(const std::vector<T>& items, const std::vector<std::size_t>& places) {
  std::vector<T> some;
  some.reserve(places.size());
  for (const std::size_t place : places) some.push_back(items[place]);
  return some;
}

template <class T>
std::vector<T> followed_by(std::vector<T> items, const std::vector<T>& more) {
  items.insert(items.end(), more.begin(), more.end());
  return items;
}

}  // namespace tiezip
