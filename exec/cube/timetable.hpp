#pragma once

#include <memory>

#include "exec/cube/labels.hpp"
#include "exec/plan/plan.hpp"

namespace tiezip {

// Subcubes that are at one place in one procedure at one time.
struct Cohort {
  Label window = 0;            // the bits that number the nodes of a subcube
  Label twins = 0;             // bits that may be set in any way in a corner, to give another
  std::vector<Label> corners;  // the lowest node of each subcube
};

// Local work takes no round, so ticks put it in order within one. A round's messages come after its ticks.
struct Moment {
  int round = 0;
  int tick = 0;
  friend auto operator<=>(Moment, Moment) = default;
};

// What the nodes of a cohort do at one moment. Actions of one moment have no node in common.
struct Action {
  enum class Form {
    Map,
    Exchange,  // across `first`
    Relay,     // the first round of a swap: nodes that differ in `first` and `second` send across `first`
    Forward    // its second round: the receivers send that on across `second`
  };
  Form form = Form::Map;
  Moment moment;
  std::shared_ptr<const Cohort> cohort;
  std::vector<Type> atoms;  // of an element, beforehand
  const PlanStep* step = nullptr;
  Label first = 0;
  Label second = 0;

  // The bits in which one group of partners differs from another with the same corner.
  Label varying() const { return (cohort->window | cohort->twins) & ~(first | second); }
  std::size_t groups() const { return cohort->corners.size() << std::popcount(varying()); }
};

// The actions of a stage in order of time. A subcube waits for no other until they meet again.
std::vector<Action> timetable(const Plan& plan, const Stage& stage);

// The most corners that a stage's timetable holds.
double timetable_corners(const Plan& plan, const Stage& stage);

}  // namespace tiezip
