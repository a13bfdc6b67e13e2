#pragma once

#include "exec/cube/affine.hpp"
#include "exec/cube/count.hpp"
#include "exec/plan/plan.hpp"

namespace tiezip::cube {

// The elements of a list that are on the wrong side of one dimension cross it.
struct Hop {
  Label across = 0;
  Affine senders;    // each sends once in each round
  Count rounds = 1;  // as many as a sender has elements to send
  Affine after;      // the list's placement

  Count messages() const { return product(rounds, senders.size()); }
};

// From one placement to another, with one hop for each dimension in which they differ. The index bits in
// `repeats` tell apart copies of one element, which are made along a tree.
std::vector<Hop> hops_between(Affine from, const Affine& to, Label repeats = 0);

// The new index of each element.
Affine destinations(const PermuteStep& step);

}  // namespace tiezip::cube
