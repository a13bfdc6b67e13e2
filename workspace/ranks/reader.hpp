#pragma once

#include "exec/mpi/engine.hpp"
#include "workspace/ranks/team.hpp"
#include "workspace/running/job.hpp"

namespace tiezip {

// Brings a job's inputs to the ranks that hold their blocks. All ranks make each call at once.
class RankReader {
 public:
  RankReader(RankTeam& team, RunJob& job, mpi::Engine& engine);

  void read_list(std::size_t list);

 private:
  void read_own_blocks(Input& input, Type element, std::span<const mpi::Port> ports, std::size_t first);
  void deal_out(const Column* whole, const mpi::Port& port, std::size_t first);

  RankTeam& team_;
  RunJob& job_;
  mpi::Engine& engine_;
  std::vector<Series> whole_inputs_;  // on the first rank, those that have no parts
};

}  // namespace tiezip
