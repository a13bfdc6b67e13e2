#include "exec/cube/beats.hpp"

#include <cmath>

#include "exec/plan/cost.hpp"
#include "exec/plan/editing.hpp"
#include "exec/plan/formula.hpp"

namespace tiezip::cube {
namespace {

double operations_of(const Formula& formula, int level) {
  return std::ldexp(static_cast<double>(formula.code.size() + formula.outputs.size()), level);
}

// The steps that call no procedure.
class StepScorer {
 public:
  StepScorer(int level, Label local_bits)
      : level_(level), local_(local_bits), remote_(low_bits(level) & ~local_bits) {}

  StepScore run(const PlanStep& step) {
    std::visit([this](const auto& kind) { this->add(kind); }, step);
    for (const Beat& beat : score_.beats) {
      score_.effect.duration = after(score_.effect.duration, {beat.rounds, beat.rounds == 0 ? 1U : 0U});
      score_.effect.messages = sum(score_.effect.messages, beat.messages);
    }
    return std::move(score_);
  }

 private:
  Count slices() const { return Count{1} << std::popcount(local_); }

  void add(const MapStep& step) {
    score_.beats.push_back({.form = Beat::Form::Map});
    score_.effect = {.operations = operations_of(step.formula, level_), .atoms = output_types(step.formula)};
  }

  void add(const ExchangeStep& step) {
    Beat beat{.form = Beat::Form::Exchange, .across = Label{1} << step.bit};
    const bool low_sends = sends(step, 0);
    const bool high_sends = sends(step, 1);
    if ((beat.across & remote_) != 0 && (low_sends || high_sends)) {
      beat.senders =
          spread(low_sends && high_sends ? remote_ : remote_ ^ beat.across, low_sends ? 0 : beat.across);
      beat.rounds = slices();
      beat.messages = slices() * beat.senders.size();
    }
    score_.beats.push_back(std::move(beat));
    score_.effect = {.operations = operations_of(step.formula, level_ - 1),
                     .atoms = output_types(step.formula)};
    score_.effect.atoms->resize(step.formula.outputs.size() / 2);
  }

  void add(const PermuteStep& step) {
    Affine start = natural(level_);
    for (Label& bit : start.steps) bit &= remote_;
    const Affine moved = destinations(step);
    for (Hop& hop : hops_between(start, start.of(moved)))
      score_.beats.push_back({Beat::Form::Hop, hop.across, hop.rounds, hop.messages(), std::move(hop.senders),
                              std::move(hop.after)});
    score_.beats.push_back({.form = Beat::Form::Lift, .placement = moved});
    score_.beats.push_back({.form = Beat::Form::Land});
    score_.effect.operations = std::ldexp(4, level_);
  }

  void add(const RouteStep& step) {
    const int layers = std::max(0, 2 * level_ - 1);
    score_.effect.operations = std::ldexp(2 * layers, level_);
    if (step.sources.empty()) {
      score_.effect.duration.round = product(layers, slices());
      score_.effect.messages = product(layers, Count{1} << level_);
    }
    for (Switches& layer : benes_network(step.sources)) {
      Beat beat{.form = Beat::Form::Switch, .across = layer.across, .senders = spread(remote_)};
      if ((layer.across & remote_) != 0) {
        spread(local_).for_each([&](Label slice) {
          Count crossed = 0;
          beat.senders.for_each([&](Label node) { crossed += layer.is_crossed[node | slice] ? 1 : 0; });
          if (crossed > 0) beat.slices[slice] = crossed;
          beat.messages += crossed;
        });
        beat.rounds = beat.slices.size();
        if (beat.rounds == 0) continue;
      }
      beat.is_crossed = std::move(layer.is_crossed);
      score_.beats.push_back(std::move(beat));
    }
  }

  void add(const SplitStep& /*step*/) {}

  int level_;
  Label local_;
  Label remote_;
  StepScore score_;
};

}  // namespace

Moment after(Moment start, Moment duration) {
  if (duration.round == 0) return {start.round, sum(start.tick, duration.tick)};
  return {sum(start.round, duration.round), duration.tick};
}

const Score& Scores::of(std::size_t procedure, Label local_bits) {
  if (const auto found = known_.find({procedure, local_bits}); found != known_.end()) return found->second;
  const int level = plan_.procedures[procedure].level;
  Score score;
  for (const PlanStep& step : plan_.procedures[procedure].steps) {
    const auto* halves = std::get_if<SplitStep>(&step);
    score.steps.push_back(halves ? split(*halves, local_bits) : StepScorer(level, local_bits).run(step));
    const Effect& next = score.steps.back().effect;
    score.effect.duration = after(score.effect.duration, next.duration);
    score.effect.messages = sum(score.effect.messages, next.messages);
    score.effect.operations += next.operations;
    if (next.atoms) score.effect.atoms = next.atoms;
  }
  return known_.emplace(std::pair(procedure, local_bits), std::move(score)).first->second;
}

StepScore Scores::split(const SplitStep& step, Label local_bits) {
  const Label bit = Label{1} << step.bit;
  const Label inner = index_without(local_bits, step.bit);
  const Effect& low = of(step.low, inner).effect;
  const Effect& high = of(step.high, inner).effect;
  const bool takes_turns = (bit & local_bits) != 0 && low.duration.round > 0 && high.duration.round > 0;
  const Moment delay = takes_turns ? low.duration : Moment{};
  return {.effect = {std::max(low.duration, after(delay, high.duration)), sum(low.messages, high.messages),
                     low.operations + high.operations, low.atoms},
          .high_delay = delay};
}

}  // namespace tiezip::cube
