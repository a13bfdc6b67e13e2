#include "exec/cube/node_program.hpp"

#include <stdexcept>

#include "rewriter/values/roots.hpp"

namespace tiezip::cube {

const Column& RootTables::powers(Type atom, int order_level, std::size_t count) {
  const auto [table, is_new] = tables_.try_emplace({atom, order_level, count}, atom, count);
  if (is_new) fill_roots(atom, order_level, table->second.data(), count);
  return table->second;
}

NodeProgram::NodeProgram(Formula formula, std::size_t positions, std::size_t block, RootTables& roots)
    : formula_(std::move(formula)) {
  for (std::size_t shift = 0; shift < formula_.position_bits.size(); shift += 8) {
    for (Label byte = 0; byte < 256; ++byte) read_of_byte_.push_back(formula_.position_read(byte << shift));
  }
  for (const Instruction& instruction : formula_.code) {
    Prepared& prepared = prepared_.emplace_back();
    std::vector<Type> operands;
    switch (instruction.form) {
      case Instruction::Form::Input: continue;
      case Instruction::Form::Constant:
        prepared.constant.emplace(instruction.type, block);
        for (std::size_t i = 0; i < block; ++i) prepared.constant->set(i, instruction.constant);
        continue;
      case Instruction::Form::Position:
        operands.emplace_back(Base::U64);
        prepared.kernel.emplace(Op::Convert, operands, instruction.type);
        break;
      case Instruction::Form::Root:
        prepared.powers = &roots.powers(instruction.type, static_cast<int>(instruction.index), positions);
        break;
      case Instruction::Form::Apply:
        for (const std::size_t operand : instruction.operands)
          operands.push_back(formula_.code[operand].type);
        prepared.kernel.emplace(instruction.op, operands, instruction.type);
        break;
    }
    uses_position_ = uses_position_ || instruction.form != Instruction::Form::Apply;
    registers_.push_back(instruction.type);
  }
}

std::vector<Label> NodeProgram::positions_read(std::span<const Label> positions) const {
  std::vector<Label> read(positions.size());
  for (std::size_t byte = 0; byte < read_of_byte_.size() / 256; ++byte) {
    for (std::size_t i = 0; i < read.size(); ++i)
      read[i] |= read_of_byte_[256 * byte + (positions[i] >> 8 * byte & 255)];
  }
  return read;
}

std::vector<const Column*> NodeProgram::run(std::span<Column* const> inputs, std::span<const Label> positions,
                                            std::span<Column* const> registers) const {
  std::vector<Label> reordered;
  if (uses_position_ && !read_of_byte_.empty()) positions = reordered = positions_read(positions);
  std::vector<const Column*> values;
  values.reserve(formula_.code.size());
  auto next_register = registers.begin();
  for (const Instruction& instruction : formula_.code) {
    const Prepared& prepared = prepared_[values.size()];
    if (instruction.form == Instruction::Form::Input) {
      if (!inputs[instruction.index]) throw std::logic_error("a node reads an element that it was not sent");
      values.push_back(inputs[instruction.index]);
    } else if (prepared.constant) {
      values.push_back(&*prepared.constant);
    } else {
      Column& result = **next_register++;
      std::array<const void*, 3> operands{positions.data()};
      for (std::size_t i = 0; i < instruction.operands.size(); ++i)
        operands[i] = values[instruction.operands[i]]->data();
      if (prepared.powers) {
        gather(*prepared.powers, {positions}, result);
      } else {
        (*prepared.kernel)(result.data(), operands.data(), positions.size());
      }
      values.push_back(&result);
    }
  }
  std::vector<const Column*> outputs;
  outputs.reserve(formula_.outputs.size());
  for (const std::size_t output : formula_.outputs) outputs.push_back(values[output]);
  return outputs;
}

}  // namespace tiezip::cube
