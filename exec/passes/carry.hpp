#pragma once

#include <map>
#include <tuple>

#include "exec/plan/steps.hpp"

namespace tiezip {

// A permutation of bits that a list is still owed: applied to the elements as they lie, it gives the list.
using Layout = PermuteStep;

// Steps that do a procedure's work but for its permutations of bits, and the layout in which they leave it.
struct Carried {
  PlanSteps steps;
  Layout layout;

  // Moves the elements into that layout. After a route it costs nothing.
  void settle(const Layout& wanted);
};

// Rewrites the procedures of one plan into another. A permutation of bits is carried past the steps after it,
// which then work across the dimensions that it would have brought there.
class LayoutCarrier {
 public:
  LayoutCarrier(const Plan& from, Plan& to);

  Carried carry(std::size_t procedure, const Layout& layout);

 private:
  static void add(const MapStep& step, Carried& carried);
  static void add(const ExchangeStep& step, Carried& carried);
  static void add(const PermuteStep& step, Carried& carried);
  static void add(const RouteStep& step, Carried& carried);
  void add(const SplitStep& step, Carried& carried);
  const Carried& carry_half(std::size_t procedure, const Layout& layout);

  const Plan& from_;
  Plan& to_;
  std::vector<bool> reads_position_;  // of each procedure
  std::map<std::tuple<std::size_t, std::vector<int>, std::uint64_t>, Carried> halves_;
};

// Whether the step only moves elements.
bool only_moves(const PlanStep& step);

}  // namespace tiezip
