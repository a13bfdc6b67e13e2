#pragma once

#include "exec/cube/beats.hpp"
#include "exec/cube/pieces.hpp"
#include "exec/plan/cost.hpp"

namespace tiezip::cube {

struct Itinerary;

// A column as it was made, with a part for each call that made it. It is kept in the order of its indices,
// and its placements say which node holds each element.
struct Store {
  Type atom;
  std::vector<Affine> parts;
  Count ready = 0;             // the round from which it can be read
  bool is_everywhere = false;  // it follows from positions alone, so any node can work out any element
  bool starts_row = false;     // it is the first that its task writes

  int level() const { return parts.front().level(); }
};

// Pieces that go the same way cross a dimension, as one list of rows.
struct Carry {
  Hop hop;
  Pieces cargo;
  std::size_t bytes = 0;  // of a row
  Count until = 0;        // the round by which they have gone on or been used
};

// Pieces that have reached their nodes become a store.
struct Collect {};

struct Compute {
  std::size_t procedure = 0;
  Affine placement;
};

// Calls that run in step, on disjoint subcubes.
struct Batch {
  const Itinerary* callee = nullptr;
  std::vector<Affine> windows;  // from the callee's nodes to the caller's
};

struct Errand {
  std::variant<Carry, Collect, Compute, Batch> work;
  std::vector<Pieces> reads;  // of a batch, for each call in turn
  std::vector<std::size_t> writes;
  std::vector<std::size_t> releases;  // the stores that no later errand reads
  Count start = 0;
  Count rounds = 0;
};

// A routine on a cube of some size: where each value is, and in which rounds each thing is done. Its inputs
// come in natural order. Some node sends in every round.
struct Itinerary {
  const Routine* routine = nullptr;
  int dimensions = 0;
  std::vector<Store> stores;    // the inputs first
  std::vector<Errand> errands;  // by start, and each after those that it needs
  std::vector<std::size_t> outputs;
  Cost cost;
};

// The itineraries of a plan. There is at most one for each routine and size of cube.
class Itineraries {
 public:
  explicit Itineraries(const Plan& plan);

  // Its results end in natural order.
  const Itinerary& main() const { return main_; }
  // For a call on a cube of so many dimensions, of which it may need fewer.
  const Itinerary& callee(std::size_t routine, int dimensions);
  Scores& scores() { return scores_; }

 private:
  const Plan& plan_;
  Scores scores_;
  std::vector<int> reaches_;  // the most dimensions that each routine is given
  std::map<std::pair<std::size_t, int>, Itinerary> known_;
  Itinerary main_;
};

}  // namespace tiezip::cube
