#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "rewriter/values/value.hpp"

namespace tiezip {

// One value of a Formula. Every value is an atom: tuples have been taken apart.
struct Instruction {
  enum class Form {
    Input,     // input number `index`
    Constant,  // `constant`
    Position,  // the step's position, as a number of `type`
    Root,      // w^position, where w is the root of unity of order 2^index in `type`
    Apply      // `op` on earlier instructions. Op::If evaluates both of its branches
  };
  Form form = Form::Constant;
  Type type;
  std::size_t index = 0;
  Value constant;
  Op op = Op::If;
  std::vector<std::size_t> operands;
  friend bool operator==(const Instruction&, const Instruction&) = default;
};

// Straight-line scalar code in which no instruction is repeated or unused.
struct Formula {
  std::vector<Type> inputs;
  std::vector<Instruction> code;
  std::vector<std::size_t> outputs;
  // Bit b of what Position and Root read is bit position_bits[b] of the step's position. Empty if they read
  // that as it is. It lets a list stay in another order than its formulas count in.
  std::vector<int> position_bits;

  std::uint64_t position_read(std::uint64_t position) const {
    std::uint64_t read = position_bits.empty() ? position : 0;
    for (std::size_t bit = 0; bit < position_bits.size(); ++bit)
      read |= (position >> position_bits[bit] & 1) << bit;
    return read;
  }
  friend bool operator==(const Formula&, const Formula&) = default;
};

// Where a step comes from, to be shown to people. No engine acts on it, and it makes no two steps differ.
struct Caption {
  enum class Phase { General, Down, Moving, Up };
  Phase phase = Phase::General;
  std::string function;
  friend bool operator==(const Caption& /*a*/, const Caption& /*b*/) { return true; }
};

// A procedure changes one sublist in place. Steps number the bits of an index into that sublist, its window,
// from the lowest. An element is a row of atoms, whose types a map or an exchange may change.

// Changes each element alone. The position is its index.
struct MapStep {
  Formula formula;
  Caption caption;
  friend bool operator==(const MapStep&, const MapStep&) = default;
};

// Changes each two elements whose indices differ in `bit` only. The first half of the inputs, and of the
// outputs, is the element in which that bit is 0. The position is their index with that bit taken out.
struct ExchangeStep {
  int bit = 0;
  Formula formula;
  Caption caption;
  friend bool operator==(const ExchangeStep&, const ExchangeStep&) = default;
};

// Moves the elements: bit b of the new index is bit source_bits[b] of the old one, complemented if bit b of
// `flips` is set.
struct PermuteStep {
  std::vector<int> source_bits;
  std::uint64_t flips = 0;
  Caption caption;
  friend bool operator==(const PermuteStep&, const PermuteStep&) = default;
};

// Moves the elements in any way: the new element i is the old element sources[i].
struct RouteStep {
  std::vector<std::uint32_t> sources;
  Caption caption;
  friend bool operator==(const RouteStep&, const RouteStep&) = default;
};

// Runs two procedures of one level less at once, on the elements in which `bit` is 0 and 1. Their windows are
// this one with that bit taken out. They take and give elements of the same types.
struct SplitStep {
  int bit = 0;
  std::size_t low = 0;
  std::size_t high = 0;
  Caption caption;
  friend bool operator==(const SplitStep&, const SplitStep&) = default;
};

using PlanStep = std::variant<MapStep, ExchangeStep, PermuteStep, RouteStep, SplitStep>;

struct Procedure {
  int level = 0;
  std::vector<PlanStep> steps;  // none for the identity
  friend bool operator==(const Procedure&, const Procedure&) = default;
};

// A routine is a function at fixed levels, as a graph of operations on columns. A column holds one atom of
// each element of a list, and a scalar's has level 0. It is an input, or is written by one operation.
struct Slot {
  Type atom;
  int level = 0;
  friend bool operator==(const Slot&, const Slot&) = default;
};

// Runs a procedure on columns of its level. A chain of functions is one stage, so that engines can fuse it.
// It may read no column, if the procedure starts with a map of no inputs.
struct Stage {
  std::size_t procedure = 0;
  std::vector<std::size_t> reads;
  std::vector<std::size_t> writes;
  friend bool operator==(const Stage&, const Stage&) = default;
};

// Another way to index a column: a half, an end element, a repeated scalar, a reversal. Its element i is the
// one at `origin` xor the sum, over each bit b that is set in i, of 2^bits[b]. A bit of kRepeat adds nothing.
struct View {
  static constexpr int kRepeat = -1;
  std::size_t read = 0;
  std::size_t write = 0;
  std::vector<int> bits;  // distinct, but for kRepeat
  std::uint64_t origin = 0;
  friend bool operator==(const View&, const View&) = default;
};

// A column of one level more, in which `bit` of the index tells `low` from `high`.
struct Join {
  int bit = 0;
  std::size_t low = 0;
  std::size_t high = 0;
  std::size_t write = 0;
  friend bool operator==(const Join&, const Join&) = default;
};

// Calls of one routine, none of which needs another's results, so that they can run as one.
struct CallGroup {
  struct Call {
    std::vector<std::size_t> reads;   // for Routine::inputs
    std::vector<std::size_t> writes;  // for Routine::outputs
    friend bool operator==(const Call&, const Call&) = default;
  };
  std::size_t routine = 0;
  std::vector<Call> calls;
  friend bool operator==(const CallGroup&, const CallGroup&) = default;
};

using Operation = std::variant<Stage, View, Join, CallGroup>;

struct Routine {
  std::vector<Slot> columns;
  std::vector<Operation> operations;  // each after those that write what it reads
  std::vector<std::size_t> inputs;    // the atoms of each parameter in turn
  std::vector<std::size_t> outputs;   // likewise of each result; each is written here, and stands once
  Caption caption;
  friend bool operator==(const Routine&, const Routine&) = default;
};

// The rounds on the cube of a plan that is made of verified factors alone.
struct Guarantee {
  int rounds = 0;  // at most, by their recurrence
  int bound = 0;   // that the theorems allow
};

// What every engine runs: one function at one level. Its size grows with the level, not with the length.
struct Plan {
  int level = 0;                      // of the longest input, and so of the cube
  std::vector<Procedure> procedures;  // callees first; equal ones are one, so a uniform split has low == high
  std::vector<Routine> routines;      // callees first
  Routine main;
  std::optional<Guarantee> guarantee;
  // Unless it is empty, the last output is a bool scalar and no result. It is true if the data led to a root
  // of unity that does not exist, and the run must then fail with this message.
  std::string failure;
};

}  // namespace tiezip
