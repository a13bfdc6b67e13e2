#include "exec/cube/timetable.hpp"

#include <algorithm>

namespace tiezip::cube {
namespace {

// Sublists that agree in all of this make one cohort, by whatever path they came.
struct Arrival {
  Moment moment;
  Label window = 0;
  Label twins = 0;
  std::vector<Type> atoms;
  friend auto operator<=>(const Arrival&, const Arrival&) = default;
};

class Timetabler {
 public:
  Timetabler(Scores& scores, Label local_bits) : scores_(scores), plan_(scores.plan()), local_(local_bits) {}

  std::vector<Action> run(std::size_t root, std::vector<Type> atoms) {
    arrivals_[root][{.window = low_bits(plan_.procedures[root].level), .atoms = std::move(atoms)}] = {0};
    // Callers come last in a plan, so all of a procedure's arrivals are known when its turn comes.
    while (!arrivals_.empty()) {
      auto last = arrivals_.extract(std::prev(arrivals_.end()));
      for (auto& [arrival, corners] : last.mapped()) {
        std::ranges::sort(corners);
        follow(last.key(), arrival,
               std::make_shared<const Cohort>(Cohort{arrival.window, arrival.twins, std::move(corners)}));
      }
    }
    std::ranges::sort(actions_, {}, &Action::moment);
    return std::move(actions_);
  }

 private:
  void follow(std::size_t procedure, const Arrival& arrival, const std::shared_ptr<const Cohort>& cohort) {
    const Score& score = scores_.of(procedure, extract(local_, arrival.window));
    Action next{.moment = arrival.moment, .cohort = cohort, .atoms = arrival.atoms};
    for (std::size_t i = 0; i < score.steps.size(); ++i) {
      const StepScore& step = score.steps[i];
      next.step = &plan_.procedures[procedure].steps[i];
      if (const auto* split = std::get_if<SplitStep>(next.step)) enter(*split, step.high_delay, next);
      add(step.beats, next);
      next.moment = after(next.moment, step.effect.duration);
      if (step.effect.atoms) next.atoms = *step.effect.atoms;
    }
  }

  void add(std::span<const Beat> beats, Action action) {
    const Cohort& cohort = *action.cohort;
    const Count sublists = cohort.corners.size() << std::popcount(cohort.twins);
    for (const Beat& beat : beats) {
      action.beat = &beat;
      action.across = deposit(beat.across, cohort.window);
      if (beat.rounds == 0) {
        actions_.push_back(action);
        ++action.moment.tick;
      }
      auto listed = beat.slices.begin();
      for (Count round = 0; round < beat.rounds; ++round) {
        Action& sending = actions_.emplace_back(action);
        sending.moment.tick = kCountless;
        sending.held = local_ & cohort.window;
        if (beat.form == Beat::Form::Switch) {
          sending.slice = deposit(listed->first, cohort.window);
          sending.messages = sublists * listed++->second;
        } else {
          sending.slice = deposit(round, sending.held);
          sending.messages = sublists * beat.senders.size();
        }
        action.moment = {action.moment.round + 1, 0};
      }
    }
  }

  void enter(const SplitStep& step, Moment high_delay, const Action& action) {
    const Cohort& cohort = *action.cohort;
    const Label bit = deposit(Label{1} << step.bit, cohort.window);
    const bool is_uniform = step.low == step.high && high_delay == Moment{};
    const auto enter_half = [&](std::size_t procedure, Label side, Moment moment) {
      if (plan_.procedures[procedure].steps.empty()) return;
      const Arrival arrival{moment, cohort.window & ~bit, cohort.twins | (is_uniform ? bit : 0),
                            action.atoms};
      std::vector<Label>& corners = arrivals_[procedure][arrival];
      for (const Label corner : cohort.corners) corners.push_back(corner | side);
    };
    enter_half(step.low, 0, action.moment);
    if (!is_uniform) enter_half(step.high, bit, after(action.moment, high_delay));
  }

  Scores& scores_;
  const Plan& plan_;
  Label local_;
  std::map<std::size_t, std::map<Arrival, std::vector<Label>>> arrivals_;
  std::vector<Action> actions_;
};

}  // namespace

Affine Action::widened(const Affine& in_window) const {
  Affine wide = spread(cohort->window).of(in_window);
  std::ranges::copy(spread(cohort->twins).steps, std::back_inserter(wide.steps));
  return wide;
}

std::vector<Action> timetable(Scores& scores, std::size_t procedure, Label local_bits,
                              std::vector<Type> atoms) {
  return Timetabler(scores, local_bits).run(procedure, std::move(atoms));
}

}  // namespace tiezip::cube
