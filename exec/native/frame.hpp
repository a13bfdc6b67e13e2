#pragma once

#include "exec/native/flow.hpp"
#include "exec/native/program.hpp"

namespace tiezip::native {

// What a call runs, once its arguments are bound.
struct Body {
  std::vector<NodeId> nodes;
  std::vector<Binding> bindings;  // of its own arrays, to the stack
  long stack_bytes = 0;           // with its callees'
};

// The body of one routine while it is being written: its columns, its arrays on the stack and its nodes.
class Frame {
 public:
  // Frames of one `family` never run inside each other, so their arrays may have the same numbers.
  Frame(Program& program, std::size_t family, std::size_t arguments)
      : program_(program), family_(family), arrays_(arguments), flow_(program.loop_lane_bits()) {}

  Flow& flow() { return flow_; }

  // A new array for a column of that level, which spans only `dimensions`.
  Location allocate(Type atom, int level, Mask dimensions = ~Mask{0});
  // Whether atoms that lie so fill the vectors in which they lie.
  bool is_solid(const Location& location) const;

  // Has the column stored there by the next flush().
  void request(Flow::Id column, const Location& to) { requests_.push_back({column, to}); }
  bool is_requested(Flow::Id column) const;
  // Likewise the last state of each of a column's scans.
  void request_total(Flow::Id column, const Location& to) { requests_.push_back({column, to, 0, true}); }
  bool awaits_totals() const { return std::ranges::any_of(requests_, &Flow::Store::is_total); }
  // A column with the same atoms that will be in memory after the next flush(): solid, or else in natural
  // order.
  Flow::Id in_memory(Flow::Id column, bool in_natural_order);
  // The same atoms in memory, after a flush() if any of them needs one.
  Flow::Ids stored(Flow::Ids columns);
  // The same by a loop of their own, so that the requests can wait for theirs.
  Flow::Ids stored_apart(Flow::Ids columns);
  // Stores the joins among them if they are in more dimensions than that.
  void limit_joins(Flow::Ids& columns, int most);

  // The loop that would compute an atom of each. None has an order.
  Loop loop_for(const Flow::Ids& columns) const;
  // Whether they are so quickly computed that a loop can do so for each of several views or shifts of them.
  bool is_light(Flow::Ids columns) const;
  // Whether a column is so long, and so simply made, that a second loop had better make it than load it.
  bool is_better_recomputed(Flow::Id column) const;
  // Stored, unless they are.
  Flow::Ids lightened(Flow::Ids columns) { return is_light(columns) ? columns : stored(std::move(columns)); }

  // As few loops as will make the requests.
  void flush();
  // One loop, which runs over the batch alone.
  void flush_unrolled(int low_bits, int high_bits);

  struct Call {
    const Body* body = nullptr;
    std::vector<Binding> arguments;
    Footprints footprints;
  };
  // The calls need nothing of each other.
  void call(const std::vector<Call>& calls);
  void run(NodeId node) { body_.nodes.push_back(node); }

  Body finish() { return std::move(body_); }

 private:
  void write(std::span<const Flow::Store> stores);
  std::vector<Flow::Store>::const_iterator request_for(Flow::Id column) const;

  Program& program_;
  std::size_t family_;
  std::size_t arrays_;
  Flow flow_;
  std::vector<Flow::Store> requests_;
  long top_ = 0;
  Body body_;
};

// Whether a column lies as the sweeps take it.
bool is_natural(const Location& location);

// Makes `array` start where the column does.
Binding bind(int array, Type atom, const Location& location);

}  // namespace tiezip::native
