#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exec/cube/cube.hpp"

namespace tiezip {

struct Spec;

// What a node holds after a round, and what it ran in it. Texts are indices into Recording::texts.
struct RecordedNode {
  std::uint32_t value = 0;     // its elements, with `; ` between them
  std::uint32_t function = 0;  // empty if it rests
};

// The cube after one round, or at the start.
struct RecordedRound {
  std::vector<Message> messages;
  std::vector<RecordedNode> nodes;
  Caption::Phase phase = Caption::Phase::General;
};

// One run on the cube, to be looked at round by round.
struct Recording {
  static constexpr int kTopLevel = kMaxObservedLevel;
  static constexpr std::size_t kMostBytes = std::size_t{256} << 20;

  std::string function;
  std::string element;  // the type
  int level = 0;
  std::optional<int> bound;
  std::string result;
  std::vector<RecordedRound> frames;  // frame k is after k rounds, so the first has no messages
  std::vector<std::string> texts;     // the first is empty

  std::size_t rounds() const { return frames.size() - 1; }
  std::size_t nodes() const { return std::size_t{1} << level; }
  const std::string& value(std::size_t frame, Label node) const {
    return texts[frames[frame].nodes[node].value];
  }
};

struct RecordingRequest {
  std::string function;
  std::string type;                 // of the elements; empty to take it from the values
  std::vector<std::string> values;  // the text of each list
  const std::atomic<bool>* cancelled = nullptr;
};

// Each of these needs a deep stack, and throws Error, ClaimFailed or Stopped.

Recording record_run(const Spec& spec, const RecordingRequest& request);

// Small values for each list of the request's function, the shortest of which has that level.
std::vector<std::string> sample_values(const Spec& spec, const RecordingRequest& request, int level,
                                       std::uint64_t seed);

struct MeasuredRounds {
  int level = 0;
  int rounds = 0;
  std::optional<int> bound;
};

// Runs the request's function on the cube at each level up to Recording::kTopLevel, on sample values. It
// leaves out the levels at which that fails, as it does below the function's least, and ends early
// once a run has very many messages.
void measure_rounds(const Spec& spec, const RecordingRequest& request,
                    const std::function<void(const MeasuredRounds&)>& measured);

}  // namespace tiezip
