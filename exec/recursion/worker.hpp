#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "exec/recursion/stack.hpp"
#include "exec/recursion/team.hpp"

namespace tiezip::recursion {

// Some environments of a batch.
struct Piece {
  std::size_t function = 0;
  Batch batch;
  long first = 0;
  long end = 0;
  Total* total = nullptr;  // if only the sum of their results is wanted
  long peers = 1;          // bounds how many batches lie as near the root, until there are many

  long size() const { return end - first; }
};

// A batch whose pieces any thread may take.
struct Offer {
  Piece whole;
  long step = 1;
  bool is_plain = false;
  std::atomic<long> next = 0;
  std::atomic<int> thieves = 0;
  Total stolen_total = 0;
};

struct Team;

// One thread of a run. Each of its functions returns false once the run has failed.
class alignas(64) Worker {
 public:
  Worker(Team& team, std::size_t stack_bytes);

  // Chooses between vectors and plain recursion, and cuts a long batch into pieces.
  bool run(const Piece& whole);
  // Takes pieces from other threads until `is_over`.
  void help_until(const std::function<bool()>& is_over);

  std::uint64_t wide_calls = 0;
  StackThread thread;

 private:
  bool sum_each(const Piece& whole);
  bool run_plain(const Piece& piece);
  bool run_wide(const Piece& piece);
  bool run_part(const Offer& offer, long first, Total* total);
  void race(Piece piece);
  bool share(Offer& offer);
  bool steal_from(Worker& victim);
  bool accept(long outcome);

  Team& team_;
  std::unique_ptr<char[]> arena_;
  long used_;
  long credit_;
  std::uint64_t next_race_ = 0;  // in wide calls
  bool is_racing_ = false;
  alignas(64) std::mutex mutex_;
  std::vector<Offer*> offers_;  // the oldest, whose pieces are the largest tasks, first
};

struct Team {
  Team(const CompiledProgram& program, const TeamOptions& options);
  // Stops every thread. The first reason stands.
  void fail(long reason);

  const CompiledProgram& program;
  std::deque<Worker> workers;
  // For each function, how many more races in a row plain recursion must win to be chosen for good.
  std::vector<std::atomic<int>> races_left;
  std::atomic<long> fault = 0;
  alignas(64) std::atomic<int> idle = 0;
};

inline constexpr int kRacesToWin = 2;

}  // namespace tiezip::recursion
