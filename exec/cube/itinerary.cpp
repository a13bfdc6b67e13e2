#include "exec/cube/itinerary.hpp"

#include <algorithm>

#include "exec/cube/placer.hpp"

namespace tiezip::cube {

Itineraries::Itineraries(const Plan& plan) : plan_(plan), scores_(plan) {
  // A node for each element of the inputs, and for each two of a longer list. A merge, whose result is twice
  // as long as its inputs, so stays on their nodes.
  for (const Routine& routine : plan.routines) {
    int reach = 0;
    for (const std::size_t input : routine.inputs) reach = std::max(reach, routine.columns[input].level);
    for (const Slot& column : routine.columns) reach = std::max(reach, column.level - 1);
    for (const Operation& operation : routine.operations) {
      if (const auto* group = std::get_if<CallGroup>(&operation))
        reach = std::max(reach, reaches_[group->routine]);
    }
    reaches_.push_back(reach);
  }
  main_ = place_routine(*this, plan.main, plan.level, Results::InNaturalOrder);
}

const Itinerary& Itineraries::callee(std::size_t routine, int dimensions) {
  const std::pair key(routine, std::min(dimensions, reaches_[routine]));
  if (!known_.contains(key))
    known_.emplace(key, place_routine(*this, plan_.routines[routine], key.second, Results::Nearby));
  return known_.at(key);
}

}  // namespace tiezip::cube
