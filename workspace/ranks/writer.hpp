#pragma once

#include <iosfwd>

#include "exec/mpi/engine.hpp"
#include "rewriter/base/files.hpp"
#include "workspace/ranks/team.hpp"
#include "workspace/running/job.hpp"

namespace tiezip {

// Takes a job's results from the ranks. Each writes its own blocks of a .npy file, and any other result is
// gathered on the first. All ranks make each call at once.
class RankWriter {
 public:
  // The first rank has the file, if there is one.
  RankWriter(RankTeam& team, const RunJob& job, const mpi::Engine& engine, const Table& shape,
             std::optional<OutputFile>& file);

  void write_list(std::size_t list) { gathers() ? gather_list(list) : write_own_blocks(); }

  bool gathers() const { return draft_.empty(); }
  std::vector<Column> take_gathered() { return std::move(gathered_); }

 private:
  void gather_list(std::size_t list);
  void write_own_blocks();
  void write_block(std::fstream& file, Type element, std::span<const mpi::Port> atoms, std::size_t block);

  RankTeam& team_;
  const RunJob& job_;
  const mpi::Engine& engine_;
  std::span<const mpi::Port> results_;
  std::string draft_;  // the file that all write to
  long written_ = 0;   // by all ranks together
  std::vector<Column> gathered_;
};

}  // namespace tiezip
