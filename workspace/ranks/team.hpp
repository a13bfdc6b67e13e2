#pragma once

#include <functional>

#include "exec/data/column.hpp"
#include "exec/mpi/ranks.hpp"

namespace tiezip {

// The ranks, which fail as one.
class RankTeam {
 public:
  // Thrown on the ranks that leave it to another to tell of a failure.
  struct FailedElsewhere {};

  RankTeam();
  RankTeam(const RankTeam&) = delete;
  RankTeam& operator=(const RankTeam&) = delete;
  ~RankTeam();

  mpi::Ranks& ranks() { return *ranks_; }
  bool is_first() const { return ranks_->rank() == 0; }

  // Does work that involves no other rank, and waits for them all. If it throws anywhere, the lowest such
  // rank throws that, and the others FailedElsewhere.
  void together(const std::function<void()>& work);

  // Copies a column of a fixed-size type from one rank to another. Only those two need one.
  void hand_over(int from, int to, std::optional<Column>& column, long bytes);

 private:
  std::unique_ptr<mpi::Ranks> ranks_;
  bool all_know_of_failure_ = false;
};

}  // namespace tiezip
