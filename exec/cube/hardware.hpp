#pragma once

#include <deque>

#include "exec/cube/cube.hpp"
#include "exec/cube/itinerary.hpp"
#include "exec/cube/worker.hpp"
#include "rewriter/base/thread_pool.hpp"

namespace tiezip::cube {

// The calls or lists that an activity works on in step.
struct Site {
  std::size_t count = 1;
  std::vector<Affine> nodes;  // of each, on the whole cube; only while someone is told of the messages

  // Within each, those that `windows` pick. All for the first window come first.
  Site inner(std::span<const Affine> windows) const;
};

// A stage or a routine that is under way.
class Activity {
 public:
  virtual ~Activity() = default;

  // Does the local work that comes before its next round. Gives whether it has ended.
  virtual bool settle() = 0;
  virtual void run_round() = 0;
  virtual void show(std::vector<NodeState>& nodes) = 0;
  virtual std::vector<Column> take_results() = 0;
};

// What the activities of a run share: the links, which count each message, and the threads.
class Hardware {
 public:
  // With no data the activities only send.
  Hardware(const Plan& plan, const CubeOptions& options, bool has_data);

  const Itinerary& main() const { return itineraries_.main(); }
  bool has_data() const { return has_data_; }
  bool is_observed() const { return static_cast<bool>(options_.observer); }
  bool is_watched() const { return options_.trace || options_.observer; }
  Count rounds() const { return rounds_; }
  Count messages() const { return messages_; }

  // `atoms` are those of the stage's operands.
  const std::vector<Action>& timetable_of(const Compute& stage, const std::vector<Type>& atoms);
  const StepProgram& program_of(const Action& action);

  void reset_counts() { rounds_ = messages_ = earlier_messages_ = 0; }
  void count(Count messages) { messages_ += messages; }
  // Tells of one that has been counted.
  void post(const Message& message);
  // Notes for the observer what some nodes take part in, unless it has no name.
  void caption(const Affine& nodes, const Caption& caption);
  void end_round();
  void observe(Activity& activity);

  void perform(std::span<const Chore> chores);
  void copy(const Column& from, const Lane& source, Column& to, const Lane& target, std::size_t lists);

 private:
  void look_up();
  void flush();

  const CubeOptions& options_;
  bool has_data_;
  Itineraries itineraries_;
  std::size_t block_;
  std::map<const Compute*, std::vector<Action>> timetables_;
  RootTables roots_;
  std::map<const PlanStep*, StepProgram> programs_;
  Count rounds_ = 0;
  Count messages_ = 0;
  Count earlier_messages_ = 0;  // before this round
  std::vector<Message> untraced_;
  CubeSnapshot snapshot_;
  std::deque<Worker> workers_;
  ThreadPool threads_;
};

}  // namespace tiezip::cube
