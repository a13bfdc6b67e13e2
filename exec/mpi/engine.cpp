#include "exec/mpi/engine.hpp"

#include <algorithm>
#include <set>

#include "exec/data/memory.hpp"
#include "exec/data/table.hpp"

namespace tiezip::mpi {

Engine::Engine(Ranks& ranks, const RankProgram& program)
    : ranks_(ranks), program_(program), addresses_(program.memory.size()) {
  for (int part = 0; part < std::ssize(addresses_); ++part) {
    if (rank_with({part}) != ranks.rank()) continue;
    require_memory(static_cast<double>(program.memory[part]), "this rank's part of the run");
    addresses_[part] = static_cast<char*>(memory_.emplace_back(Base::U8, program.memory[part] + 1).data());
  }
  std::set<std::size_t> needed;
  for (const RankProgram::Step& step : program.steps) {
    for (const RankProgram::Task& task : step.tasks) {
      if (addresses_[task.part]) needed.insert(task.kernel);
    }
  }
  // Each rank starts elsewhere, so that those that share a cache share the compiling.
  std::vector<std::size_t> order(needed.begin(), needed.end());
  std::rotate(order.begin(), order.begin() + std::ssize(order) * ranks.rank() / ranks.count(), order.end());
  for (const std::size_t kernel : order) kernels_.try_emplace(kernel, program.kernels[kernel]);
}

double Engine::compile_seconds() const {
  double seconds = 0;
  for (const auto& [number, kernel] : kernels_) seconds += kernel.compile_seconds();
  return seconds;
}

int Engine::rank_with(const RankProgram::Place& block) const {
  return rank_of(block.part, static_cast<int>(addresses_.size()), ranks_.count());
}

long Port::block_bytes() const { return static_cast<long>(block_length() * element_bytes(word())); }

void Engine::store(const Port& port, std::size_t block, const Column& words) {
  std::memcpy(address(port.blocks[block]), words.data(), port.block_bytes());
}

Column Engine::load(const Port& port, std::size_t block) const {
  Column words(port.word(), port.block_length());
  std::memcpy(words.data(), address(port.blocks[block]), port.block_bytes());
  return words;
}

NativeOutcome Engine::run(int threads) {
  NativeOutcome outcome = NativeOutcome::Done;
  std::vector<void*> columns;
  for (const RankProgram::Step& step : program_.steps) {
    ranks_.copy(step.copies, addresses_);
    for (const RankProgram::Task& task : step.tasks) {
      if (!addresses_[task.part]) continue;
      columns.clear();
      for (const long offset : task.offsets) columns.push_back(address({task.part, offset}));
      if (kernels_.at(task.kernel).run_on_words(columns, threads) != NativeOutcome::Done)
        outcome = NativeOutcome::IntOverflow;
    }
  }
  return outcome;
}

}  // namespace tiezip::mpi
