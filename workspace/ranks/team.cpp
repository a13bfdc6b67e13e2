#include "workspace/ranks/team.hpp"

#include "workspace/specs.hpp"

namespace tiezip {

RankTeam::RankTeam() : ranks_(mpi::join_ranks(installed_path("lib/tiezip/mpi.so"))) {}

// A rank that fails alone must not wait for the others. mpirun stops them when it exits.
RankTeam::~RankTeam() {
  if (std::uncaught_exceptions() > 0 && !all_know_of_failure_) std::ignore = ranks_.release();
}

void RankTeam::together(const std::function<void()>& work) {
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  const int precedence = failure ? ranks_->count() - ranks_->rank() : 0;
  const double highest = ranks_->largest(precedence);
  if (highest == 0) return;
  all_know_of_failure_ = true;
  if (highest == precedence) std::rethrow_exception(failure);
  throw FailedElsewhere();
}

void RankTeam::hand_over(int from, int to, std::optional<Column>& column, long bytes) {
  if (from == to) return;
  const std::vector<char*> memory(ranks_->count(), column ? static_cast<char*>(column->data()) : nullptr);
  const mpi::Copy copy{from, to, 0, 0, bytes};
  ranks_->copy({&copy, 1}, memory);
}

}  // namespace tiezip
