#pragma once

#include "exec/passes/laws/probe.hpp"
#include "exec/passes/laws/scalar_checker.hpp"

namespace tiezip {

// One procedure or routine, on columns of its level and scalars, with the laws of its callees put in.
struct Subject {
  TermStore& store;
  ScalarChecker& checker;
  const ListGraph& graph;
  int level = 0;
  bool is_backward = false;
  ListGraph::Ids lists;
  ListGraph::Ids scalars;
  ListGraph::Ids outputs;

  Place place(std::uint64_t rank) const { return place_of_rank(rank, level, is_backward); }
  Place last() const { return last_place(level, is_backward); }
};

// The proofs, for all elements. Nothing that a guess gets wrong passes them.
bool is_associative(const Subject& subject, const Formula& combine);
bool computes(const Subject& subject, const Shift& shift);
// By induction on the index. It does not need associativity, and does not show it.
bool computes(const Subject& subject, const Scan& scan);

}  // namespace tiezip
