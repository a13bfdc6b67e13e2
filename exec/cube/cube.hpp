#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>

#include "exec/cube/labels.hpp"
#include "exec/data/column.hpp"
#include "exec/plan/plan.hpp"
#include "rewriter/base/progress.hpp"

namespace tiezip {

namespace cube {
class Hardware;
}

struct Message {
  Label from = 0;
  Label to = 0;
  std::size_t bytes = 0;  // of its element, while exact numbers fit 64 bits
  friend bool operator==(const Message&, const Message&) = default;
};

// Is told of the rounds in order, from 0. One round may take several calls.
using MessageSink = std::function<void(std::uint64_t round, std::span<const Message>)>;

struct TypedAtom {
  Type type;
  Value value;
};

struct NodeState {
  std::vector<std::vector<TypedAtom>> elements;  // each a row of atoms
  Caption caption;                               // of what it took part in; `function` is empty if it rested
};

// The cube at the start, or after a round and the local work that follows it.
struct CubeSnapshot {
  std::uint64_t rounds = 0;       // so far
  std::vector<Message> messages;  // of the last of them
  std::vector<NodeState> nodes;   // by label
};

inline constexpr int kMaxObservedLevel = 10;

// The calling thread makes all calls, in an order that does not depend on `threads`.
struct CubeOptions {
  int threads = 1;
  MessageSink trace;
  std::function<void(CubeSnapshot)> observer;  // for a plan up to kMaxObservedLevel
  Progress progress = no_progress;
  const std::atomic<bool>* cancelled = nullptr;
};

struct CubeRun {
  std::vector<Column> outputs;  // those of the main routine's outputs
  std::uint64_t rounds = 0;
  std::uint64_t messages = 0;
};

// A plan with its schedule and its threads, for any number of runs. The plan must outlive it.
class Cube {
 public:
  Cube(const Plan& plan, CubeOptions options);
  ~Cube();

  // Round by round, on the main routine's inputs. The trace and the observer are told of the first run only.
  // Throws ClaimFailed at the first round past the plan's guarantee, and Stopped when cancelled.
  CubeRun run(std::span<const Column> inputs);

 private:
  const Plan& plan_;
  CubeOptions options_;
  std::unique_ptr<cube::Hardware> hardware_;
};

inline CubeRun run_on_cube(const Plan& plan, std::span<const Column> inputs,
                           const CubeOptions& options = {}) {
  return Cube(plan, options).run(inputs);
}

// The trace that any run of the plan has, with no data. `sink` may throw to end it.
void list_messages(const Plan& plan, const MessageSink& sink);

// The most memory that a run takes beside the inputs, while exact numbers fit 64 bits.
double cube_bytes(const Plan& plan);

}  // namespace tiezip
