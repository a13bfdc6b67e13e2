#pragma once

#include <map>
#include <span>

#include "exec/native/sweep.hpp"

namespace tiezip::mpi {

// A column that lies whole in one part, by its number in the graph.
using Shard = std::size_t;

struct Slice {
  Shard shard = 0;
  std::size_t first = 0;
  std::size_t count = 0;
};

// Operations within parts, and copies between them. Each takes place in the earliest step that it can.
class TaskGraph {
 public:
  struct Node {
    Slot slot;
    int part = 0;
    int step = 0;
    std::optional<std::size_t> operation;  // that writes it
    std::vector<Slice> slices;             // or else what it is copied from; none for an input
  };

  // The operations may use the procedures and routines of `plan`.
  explicit TaskGraph(const Plan& plan)
      : plan_{.procedures = plan.procedures, .routines = plan.routines},
        given_procedures_(plan.procedures.size()),
        flattener_(plan) {}

  Shard input(int part, Slot slot) { return add({slot, part}); }
  // The slices, one after another.
  Shard assemble(int part, int level, std::vector<Slice> slices);
  Shard moved(Shard shard, int part);

  // What each of these reads must lie in `part`.
  std::vector<Shard> stage(int part, Procedure procedure, std::vector<Shard> reads);
  Shard view(Shard read, std::vector<int> bits, std::uint64_t origin);
  std::vector<Shard> call(int part, std::size_t routine, std::vector<Shard> reads);

  // The atoms of an element that starts as those shards, after the steps.
  native::Row row_after(std::span<const Shard> shards, std::span<const PlanStep> steps) const;
  const std::vector<Node>& nodes() const { return nodes_; }
  // Its main routine has the operations, on shards.
  const Plan& plan() const { return plan_; }
  // How many of its procedures are the first plan's. No others are called by a split.
  std::size_t given_procedures() const { return given_procedures_; }
  const native::Flattener& flattener() const { return flattener_; }

 private:
  Shard add(Node node);
  // For the next operation.
  Shard result(int part, Slot slot, std::span<const Shard> reads);

  Plan plan_;
  std::size_t given_procedures_;
  native::Flattener flattener_;
  std::vector<Node> nodes_;
  std::map<std::pair<Shard, int>, Shard> moves_;
};

}  // namespace tiezip::mpi
