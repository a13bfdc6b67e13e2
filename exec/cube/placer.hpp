#pragma once

#include "exec/cube/itinerary.hpp"

namespace tiezip::cube {

enum class Results {
  InNaturalOrder,
  Nearby  // in order, on whichever nodes are cheapest
};

// Gives each operation the nodes to which its operands come soonest.
Itinerary place_routine(Itineraries& itineraries, const Routine& routine, int dimensions, Results results);

}  // namespace tiezip::cube
