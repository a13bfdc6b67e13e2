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
      : program_(program), family_(family), arrays_(arguments) {}

  Flow& flow() { return flow_; }

  // A new array for a column of that level, which spans only `dimensions`.
  Location allocate(Type atom, int level, Mask dimensions = ~Mask{0});
  // An array of any length, and the column of that level which starts at one of its atoms.
  Location allocate_atoms(Type atom, long count);
  Location within(const Location& array, Type atom, long start, int level);
  // Whether atoms that lie so fill the vectors in which they lie.
  bool is_solid(const Location& location) const;

  // Has the column stored there by the next flush().
  void request(Flow::Id column, const Location& to) { requests_.push_back({column, to}); }
  bool is_requested(Flow::Id column) const;
  // A column with the same atoms that will be in memory after the next flush(): solid, or else in natural
  // order.
  Flow::Id in_memory(Flow::Id column, bool in_natural_order);
  // One loop for each set of requests that have the same dimensions.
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
