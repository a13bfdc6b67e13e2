#pragma once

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
  friend bool operator==(const Formula&, const Formula&) = default;
};

// A procedure changes one sublist in place. Steps number the bits of an index into that sublist, its window,
// from the lowest. An element is a row of atoms, whose types a map or an exchange may change.

// Changes each element alone. The position is its index.
struct MapStep {
  Formula formula;
  friend bool operator==(const MapStep&, const MapStep&) = default;
};

// Changes each two elements whose indices differ in `bit` only. The first half of the inputs, and of the
// outputs, is the element in which that bit is 0. The position is their index with that bit taken out.
struct ExchangeStep {
  int bit = 0;
  Formula formula;
  friend bool operator==(const ExchangeStep&, const ExchangeStep&) = default;
};

// Moves the elements: bit b of the new index is bit source_bits[b] of the old one.
struct PermuteStep {
  std::vector<int> source_bits;
  friend bool operator==(const PermuteStep&, const PermuteStep&) = default;
};

// Runs two procedures of one level less at once, on the elements in which `bit` is 0 and 1. Their windows are
// this one with that bit taken out. They take and give elements of the same types.
struct SplitStep {
  int bit = 0;
  std::size_t low = 0;
  std::size_t high = 0;
  friend bool operator==(const SplitStep&, const SplitStep&) = default;
};

using PlanStep = std::variant<MapStep, ExchangeStep, PermuteStep, SplitStep>;

struct Procedure {
  int level = 0;
  std::vector<PlanStep> steps;  // none for the identity
  friend bool operator==(const Procedure&, const Procedure&) = default;
};

// A procedure of the plan's level, run on whole columns. It leaves those that it reads as they are.
struct Stage {
  std::size_t procedure = 0;
  std::vector<std::size_t> reads;
  std::vector<std::size_t> writes;
};

// What every engine runs: one function at one level. A column holds one atom of each of the 2^level elements
// of a list, and is an input or is written by one stage. A chain of functions is one stage, so engines can
// fuse it.
struct Plan {
  int level = 0;
  std::vector<Procedure> procedures;  // callees first; equal ones are one, so a uniform split has low == high
  std::vector<Type> columns;
  std::vector<Stage> stages;
  std::vector<std::size_t> inputs;  // the atoms of each list parameter in turn
  std::vector<std::size_t>
      outputs;     // likewise of each result; each is written by a stage, and stands here once
  int rounds = 0;  // that the verified factors take on the cube, by their recurrence
  int bound = 0;   // that Theorems 11 and 12 allow
};

}  // namespace tiezip
