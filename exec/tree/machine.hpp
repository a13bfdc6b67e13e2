#pragma once

#include <optional>

#include "rewriter/base/error.hpp"
#include "rewriter/fp/program.hpp"

// FP on a binary tree of processors. The root is processor 0, and the children of p are 2p + 1 and 2p + 2.
// Time is counted in steps, which are applications of primitives, selectors and constants; links take none.
namespace tiezip::tree {

enum class Policy : std::uint8_t { Auto, Leaves, All };

struct Options {
  std::size_t processors = 15;  // 2^k - 1
  Policy policy = Policy::Auto;
  std::size_t threads = 1;      // changes nothing in the Run
  std::size_t most_events = 0;  // the busy spans, and the messages, that the time line may hold
};

// A processor is at work from `begin` up to `end`.
struct Busy {
  std::size_t processor = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  bool is_wasted = false;  // on the branch that a condition does not take

  friend bool operator==(const Busy&, const Busy&) = default;
};

// It crosses one link.
struct Message {
  enum class Kind : std::uint8_t { Work, Result, Cancel };
  Kind kind = Kind::Work;
  std::size_t from = 0;
  std::size_t to = 0;
  std::uint64_t time = 0;

  friend bool operator==(const Message&, const Message&) = default;
};

// Each list is in order of time.
struct Timeline {
  std::vector<Busy> spans;
  std::vector<Message> messages;
  bool is_whole = true;  // false if most_events left some out

  friend bool operator==(const Timeline&, const Timeline&) = default;
};

struct Run {
  fp::Object value;
  std::optional<Error> bottom;  // where and why, if the value is ⊥
  std::uint64_t steps = 0;      // the length of the run
  std::uint64_t messages = 0;
  std::size_t busiest_tasks = 0;     // the most items of an outermost `aa` that one processor got
  std::vector<std::uint64_t> loads;  // for each processor, the steps in which it was at work
  Timeline timeline;
};

// Applies the program's main function. The value, and the place of a ⊥, are those of fp::Evaluator. It needs
// a deep stack. Throws Error past a limit or for a size that no tree has, and Stopped.
Run run(const fp::Program& program, const fp::Object& x, const Options& options, const Budget& budget = {});

}  // namespace tiezip::tree
