#pragma once

#include <map>
#include <optional>

#include "exec/cube/benes.hpp"
#include "exec/cube/hops.hpp"

namespace tiezip::cube {

// Local work takes no round, so ticks put it in order within one. A round's messages come after its ticks.
struct Moment {
  Count round = 0;
  Count tick = 0;
  friend auto operator<=>(Moment, Moment) = default;
};

Moment after(Moment start, Moment duration);

// A part of a step, in the bits of its window. Where some of those are local, a node sends its elements in
// turn, and a slice is those that agree in the local bits.
struct Beat {
  enum class Form {
    Map,
    Exchange,
    Switch,  // a layer of a route
    Hop,     // of a permutation. The elements keep their indices, and only their placement changes
    Lift,    // the elements are put aside under their new indices
    Land     // and taken back
  };
  Form form = Form::Map;
  Label across = 0;
  Count rounds = 0;
  Count messages = 0;
  Affine senders;                 // in each round; of a Switch, those among them that are crossed
  Affine placement;               // after a Hop; of a Lift, the new indices
  std::vector<bool> is_crossed;   // of a Switch
  std::map<Label, Count> slices;  // of a Switch: those in which any sends, with their messages
};

// What a step or a procedure takes, and the atoms that it leaves in an element if it changes them.
struct Effect {
  Moment duration;
  Count messages = 0;
  double operations = 0;
  std::optional<std::vector<Type>> atoms;
};

struct StepScore {
  Effect effect;
  std::vector<Beat> beats;
  Moment high_delay;  // of a split: its halves take turns if both send from the same nodes
};

struct Score {
  Effect effect;
  std::vector<StepScore> steps;
};

// How each procedure runs, worked out when first asked for.
class Scores {
 public:
  explicit Scores(const Plan& plan) : plan_(plan) {}

  const Plan& plan() const { return plan_; }
  const Score& of(std::size_t procedure, Label local_bits);

 private:
  StepScore split(const SplitStep& step, Label local_bits);

  const Plan& plan_;
  std::map<std::pair<std::size_t, Label>, Score> known_;
};

}  // namespace tiezip::cube
