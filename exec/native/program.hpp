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

// A node of the schedule. See runtime/schedule.inc.
using NodeId = int;

// The generated file while it is being put together: arrays, kernels and the schedule that calls them.
class Program {
 public:
  Program(const Plan& plan, const Target& target, Routes routes);

  const Target& target() const { return target_; }
  int level() const { return plan_.level; }
  // A vector has as many lanes as fit the widest atom, and a list has at least two vectors, or one element.
  int lane_bits() const { return lane_bits_; }

  void begin(const Stage& stage);
  // The array for one atom of a row, with room for at least that many.
  int array(Buffer buffer, const Row& row, std::size_t atom, long elements);
  // An array of multipliers, as table_seeds() describes it, which is read `lanes` at a time.
  int table(const Factor& factor, std::span<const Turn> turns, int lanes);
  int route_table(const RouteStep& route);

  NodeId pass(const KernelText::Finished& kernel);
  // `bytes` is the size of the list that threads might share, and 0 within a block.
  NodeId repeat(int bits, const std::vector<NodeId>& children, long bytes);
  NodeId fork(int half_level, NodeId low, NodeId high, long bytes);

  std::string text(const std::vector<NodeId>& stages);
  double working_bytes() const;
  std::map<int, std::vector<std::uint32_t>> missing_routes() const;

 private:
  struct Array {
    std::string_view owner;
    long bytes = 0;
    std::string filling;
  };
  using Slot = std::tuple<Buffer, Type, long>;  // the last counts earlier atoms of that type in the row

  int column_array(std::size_t column);
  int add_array(Array array);
  NodeId parent(std::string_view shape, int bits, const std::vector<NodeId>& children, long bytes);

  const Plan& plan_;
  Target target_;
  Routes routes_;
  int lane_bits_;
  std::vector<Array> arrays_;
  std::map<std::size_t, int> columns_;
  std::map<Slot, int> stage_columns_;
  std::map<Slot, int> work_arrays_;
  std::map<std::string, int> tables_;
  std::map<std::vector<std::uint32_t>, int> route_tables_;
  std::map<std::string, int> kernels_;
  std::string definitions_;
  std::string numbers_;
  std::size_t number_count_ = 0;
  std::vector<NodeId> children_;
  std::vector<std::string> nodes_;
  long largest_bytes_ = 0;
};

}  // namespace tiezip::native
