#pragma once

#include "exec/tree/machine.hpp"

namespace tiezip {

struct TreeRequest {
  std::string function;
  std::string object;  // empty for a sample on which the function has a value, if one of a few is such
  std::size_t processors = 15;
  tree::Policy policy = tree::Policy::Auto;
};

// The tree at one moment of a run.
struct TreeMoment {
  enum class Activity : std::uint8_t { Idle, Working, Wasting };
  // With the link to its parent.
  struct Processor {
    std::uint64_t load = 0;  // so far, as are the messages
    Activity activity = Activity::Idle;
    std::uint64_t messages = 0;
    // What crosses the link at this very moment.
    bool gets_work = false;
    bool gets_cancelled = false;
    bool returns_result = false;
  };
  std::uint64_t time = 0;
  std::uint64_t messages = 0;
  std::vector<Processor> processors;
};

// A run of an FP function on the tree, to be played back. Frame 0 is before the run, and each later one a
// moment at which a message is sent or a processor starts or stops, or one of a few evenly spaced ones.
struct TreeRecording {
  TreeRequest request;  // with its object
  tree::Run run;
  std::string result;                // the value, or where ⊥ arose
  std::vector<std::uint64_t> times;  // of the frames

  std::size_t last_frame() const { return times.size() - 1; }
  // The last that is not after `time`.
  std::size_t frame_at(std::uint64_t time) const;
  TreeMoment moment(std::size_t frame) const;
  std::string narration(std::size_t frame) const;
  std::string totals() const;
};

// Call it on a deep stack. Throws Error and Stopped.
TreeRecording record_tree_run(const fp::Program& program, TreeRequest request, const Budget& budget);

std::vector<std::string> definition_names(const fp::Program& program);

}  // namespace tiezip
