#include "exec/native/loop.hpp"

#include <bit>

#include "exec/native/passes.hpp"

namespace tiezip::native {
namespace {

// A running total combines about this many times for each vector.
constexpr long kCombinations = 4;
// Atoms that are 2^kApartBits apart each take a load and a shuffle.
constexpr int kApartBits = 4;
constexpr long kGatherTime = 24;
constexpr long kDivisionTime = 8;
// Of an operator that goes lane by lane.
constexpr long kLibraryTime = 100;

long delay_of(const Formula& formula, const Instruction& instruction) {
  if (instruction.form != Instruction::Form::Apply) return 0;
  const bool is_by_constant = formula.code[instruction.operands.back()].form == Instruction::Form::Constant;
  switch (instruction.op) {
    case Op::Divide:
      return instruction.type.is_in(Base::Mod) && !is_by_constant ? kLibraryTime : kDivisionTime;
    case Op::FloorDivide:
    case Op::Modulo:
    case Op::Power: return is_by_constant ? 0 : kLibraryTime;
    case Op::Sqrt:
    case Op::Exp:
    case Op::Log:
    case Op::Sin:
    case Op::Cos: return kLibraryTime;
    default: return 0;
  }
}

}  // namespace

bool is_linear(const Index& index) {
  for (int dimension = 1; dimension < std::ssize(index.bits); ++dimension) {
    if (index.stride(dimension) != 2 * index.stride(dimension - 1)) return false;
  }
  return true;
}

bool is_costly(const Loop::Running& running) {
  const Formula& combine = *running.combine;
  const auto multiplies = [](const Instruction& each) {
    return each.form == Instruction::Form::Apply && each.op == Op::Multiply;
  };
  return instruction_count(combine) + 2 * std::ranges::count_if(combine.code, multiplies) >=
         3 * std::ssize(combine.outputs);
}

long size_of(const Loop& loop) {
  long size = std::ssize(loop.loads) + std::ssize(loop.stores);
  for (const Loop::Step& step : loop.steps) {
    if (const auto* apply = std::get_if<Loop::Apply>(&step.form)) {
      size += instruction_count(*apply->formula);
    } else if (const auto* running = std::get_if<Loop::Running>(&step.form)) {
      size += kCombinations * (instruction_count(*running->combine) + std::ssize(step.inputs));
    } else {
      ++size;
    }
  }
  return size;
}

long time_of(const Loop& loop) {
  long time = size_of(loop);
  for (const Loop::Access& load : loop.loads) {
    const Mask used = load.location.index.used();
    if (used != 0 && std::countr_zero(used) >= kApartBits) time += kGatherTime;
  }
  for (const Loop::Step& step : loop.steps) {
    const auto* apply = std::get_if<Loop::Apply>(&step.form);
    if (!apply) continue;
    for (const Instruction& instruction : apply->formula->code)
      time += delay_of(*apply->formula, instruction);
  }
  return time;
}

}  // namespace tiezip::native
