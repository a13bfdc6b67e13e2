#pragma once

#include <memory>

#include "exec/cube/beats.hpp"

namespace tiezip::cube {

// Sublists of a stage's list that are at one place in one procedure at one time.
struct Cohort {
  Label window = 0;            // the bits that number the elements of a sublist
  Label twins = 0;             // bits that may be set in any way in a corner, to give another
  std::vector<Label> corners;  // the lowest index of each sublist
};

// What a cohort does at one moment, in the bits of an index into the stage's list. Actions of one moment
// have no element in common, and those that send have no node in common.
struct Action {
  Moment moment;
  std::shared_ptr<const Cohort> cohort;
  std::vector<Type> atoms;  // of an element, beforehand
  const PlanStep* step = nullptr;
  const Beat* beat = nullptr;
  Label across = 0;
  Label held = 0;      // the local bits, if only one slice acts
  Label slice = 0;     // their values
  Count messages = 0;  // of all its sublists

  // The bits in which one group of partners differs from another with the same corner.
  Label varying() const { return (cohort->window | cohort->twins) & ~(across | held); }
  // A map on the window's bits as one on the indices of a corner's sublists, with the corner left out.
  Affine widened(const Affine& in_window) const;
};

// The actions of a procedure in order of time. A sublist waits for no other until they meet again.
std::vector<Action> timetable(Scores& scores, std::size_t procedure, Label local_bits,
                              std::vector<Type> atoms);

}  // namespace tiezip::cube
