#pragma once

#include <map>

#include "exec/mpi/rank_program.hpp"
#include "exec/mpi/ranks.hpp"
#include "exec/native/native.hpp"

namespace tiezip::mpi {

// One rank's share of a program: the memory of its parts, and their kernels.
class Engine {
 public:
  // Throws Error and std::bad_alloc.
  Engine(Ranks& ranks, const RankProgram& program);

  const RankProgram& program() const { return program_; }
  double compile_seconds() const;
  int rank_with(const RankProgram::Place& block) const;
  bool has(const Port& port, std::size_t block) const {
    return rank_with(port.blocks[block]) == ranks_.rank();
  }

  // Of a block that this rank has. An int is a 64-bit word.
  void store(const Port& port, std::size_t block, const Column& words);
  Column load(const Port& port, std::size_t block) const;
  char* address(const RankProgram::Place& block) const { return addresses_[block.part] + block.offset; }

  // All ranks call it at once. The outcome is this rank's own.
  [[nodiscard]] NativeOutcome run(int threads);

 private:
  Ranks& ranks_;
  const RankProgram& program_;
  std::vector<Column> memory_;
  std::vector<char*> addresses_;  // null for the parts of other ranks
  std::map<std::size_t, NativeKernel> kernels_;
};

}  // namespace tiezip::mpi
