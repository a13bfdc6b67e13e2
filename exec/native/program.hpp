#pragma once

#include <map>
#include <tuple>

#include "exec/native/factor.hpp"
#include "exec/native/generate.hpp"
#include "exec/native/kernel_text.hpp"
#include "exec/native/sweep.hpp"
#include "exec/native/target.hpp"

namespace tiezip::native {

// Where elements are kept: one array for each atom. Those that hold a whole list come first.
enum class Buffer {
  Input,        // the columns that the stage reads
  Home,         // the columns that it writes, and arrays for the atoms that it only passes through
  Spare,        // for a permutation that cannot be done in place
  SecondCache,  // a thread's block in each cache
  FirstCache
};

inline bool holds_list(Buffer buffer) { return buffer < Buffer::SecondCache; }

// Bytes of an atom, and of an element, in generated code.
long atom_bytes(Type atom);
long element_bytes(const Row& row);

// What an array takes of the stack, so that the next one is aligned and starts in another set of the cache.
long stack_room(long bytes);
// Whether a result of that size had better go round the caches.
bool is_far(const Target& target, long bytes);

// A node of the schedule. See runtime/schedule.inc.
using NodeId = int;

// For the length of a call, `array` starts that many bytes into `base`.
struct Binding {
  static constexpr int kStack = -1;
  int array = 0;
  int base = kStack;
  long bytes = 0;
};

// The generated file while it is being put together: arrays, kernels and the schedule that calls them.
class Program {
 public:
  // The first arrays are the plan's inputs and then its outputs.
  Program(const Plan& plan, const Target& target, Routes routes);

  const Target& target() const { return target_; }
  // Whether a list of that size is.
  bool is_worth_sharing(long bytes) const;
  // A vector has as many lanes as fit the widest atom. A loop, which may shuffle them in any way, has at
  // most 16.
  int loop_lane_bits() const { return std::min(most_lane_bits_, 4); }
  int most_lane_bits() const { return most_lane_bits_; }
  // An array that calls bind.
  int bound_array(std::size_t family, std::size_t number);

  void begin_stage(int level);
  // Of the stage, whose list has at least two vectors, or one element.
  int level() const { return level_; }
  int lane_bits() const { return lane_bits_; }
  // The array for one atom of a row, with room for at least that many.
  int array(Buffer buffer, const Row& row, std::size_t atom, long elements);
  // The bytes of each array that holds the stage's list. Its call binds them.
  const std::map<int, long>& stage_lists() const { return stage_lists_; }

  // An array of multipliers, which a kernel reads `lanes` at a time. It holds that many of each series in
  // turn.
  int table(const KernelText& kernel, std::span<const Series> series, int lanes);
  int route_table(const RouteStep& route);

  NodeId pass(const KernelText::Finished& kernel);
  // `bytes` is the size of the list that threads might share, and 0 within a block.
  NodeId repeat(int bits, const std::vector<NodeId>& children, long bytes);
  NodeId fork(int half_level, NodeId low, NodeId high, long bytes);
  // Two ways to one result: on one thread, and on several.
  NodeId either(NodeId alone, NodeId shared);
  // The caller has `stack_bytes` of the stack in use.
  NodeId call(const std::vector<Binding>& bindings, const std::vector<NodeId>& children, long stack_bytes);
  // Calls that start at the top of the stack, whichever thread's it is, and need at most `stack_bytes` of it.
  NodeId side_by_side(const std::vector<NodeId>& calls, const std::vector<Footprints>& footprints,
                      long stack_bytes);

  long kernel_lines() const { return kernel_lines_; }
  // The last node is the root, which needs that much stack.
  GeneratedCode finish(long stack_bytes) const;

 private:
  struct Array {
    std::string_view owner;
    long bytes = 0;
    std::string filling;
  };
  struct Node {
    std::string_view shape;
    bool is_shared = false;
    std::string rest;
    double work = 0;        // in statements run
    Footprints footprints;  // within a stage or a loop
  };
  struct Kernel {
    std::size_t number = 0;
    std::set<std::size_t> rows;  // of numbers, with which it is called
  };
  using Slot = std::tuple<Buffer, Type, long>;  // the last counts earlier atoms of that type in the row

  std::string kernels_text(int lanes) const;
  std::string body(long stack_bytes) const;
  int add_array(Array array);
  std::size_t add_numbers(const std::vector<long>& numbers);
  NodeId add_node(Node node);
  NodeId parent(std::string_view shape, bool is_shared, std::size_t bits, const std::vector<NodeId>& children,
                double turns = 1);
  Footprints footprints_of(const std::vector<NodeId>& nodes) const;
  bool any_is_shared(const std::vector<NodeId>& nodes) const;

  const Plan& plan_;
  Target target_;
  Routes routes_;
  int most_lane_bits_;
  int level_ = 0;
  int lane_bits_ = 0;
  std::vector<Array> arrays_;
  std::map<std::pair<std::size_t, std::size_t>, int> bound_arrays_;
  std::map<Slot, int> stage_arrays_;
  std::map<int, long> stage_lists_;
  std::map<std::string, int> tables_;
  std::map<std::vector<std::uint32_t>, int> route_tables_;
  std::map<std::pair<int, std::string>, Kernel> kernels_;
  std::map<int, std::string> definitions_;  // of tables, by the number of lanes
  std::string route_text_;
  long kernel_lines_ = 0;
  std::map<std::vector<long>, std::size_t> number_rows_;
  std::string numbers_;
  std::size_t number_count_ = 0;
  std::vector<NodeId> children_;
  std::vector<Node> nodes_;
  SharedLoops shared_loops_;
  long task_stack_bytes_ = 0;
};

}  // namespace tiezip::native
