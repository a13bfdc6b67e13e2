#include "exec/cube/timetable.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>

#include "exec/plan/cost.hpp"
#include "exec/plan/formula.hpp"

namespace tiezip {
namespace {

constexpr int kSendingTick = std::numeric_limits<int>::max();

Moment after(Moment start, Moment duration) {
  if (duration.round == 0) return {start.round, start.tick + duration.tick};
  return {start.round + duration.round, duration.tick};
}

// How long something takes, and the atoms that it leaves in an element if it changes them.
struct Effect {
  Moment duration;
  std::optional<std::vector<Type>> atoms;
};

// Subcubes that agree in all of this make one cohort, by whatever path they came.
struct Arrival {
  Moment moment;
  Label window = 0;
  Label twins = 0;
  std::vector<Type> atoms;
  friend auto operator<=>(const Arrival&, const Arrival&) = default;
};

class Timetabler {
 public:
  explicit Timetabler(const Plan& plan) : plan_(plan), arrivals_(plan.procedures.size()) {}

  std::vector<Action> run(const Stage& stage) {
    for (std::size_t i = 0; i <= stage.procedure; ++i) add_effects(plan_.procedures[i]);
    Arrival start{.window = (Label{1} << plan_.level) - 1};
    for (const std::size_t column : stage.reads) start.atoms.push_back(plan_.main.columns[column].atom);
    arrivals_[stage.procedure][start] = {0};
    // Callers come last in a plan, so all of a procedure's arrivals are known when its turn comes.
    for (std::size_t i = stage.procedure + 1; i-- > 0;) {
      for (auto& [arrival, corners] : arrivals_[i]) {
        std::ranges::sort(corners);
        follow(i, arrival,
               std::make_shared<const Cohort>(Cohort{arrival.window, arrival.twins, std::move(corners)}));
      }
      arrivals_[i].clear();
    }
    std::ranges::sort(actions_, {}, &Action::moment);
    return std::move(actions_);
  }

 private:
  static Effect effect(const MapStep& step) { return {{0, 1}, output_types(step.formula)}; }
  static Effect effect(const PermuteStep& step) {
    return {{2 * static_cast<int>(bit_swaps(step).size()), 0}};
  }
  static Effect effect(const RouteStep& /*step*/) { throw std::logic_error("no timetable for a route"); }
  static Effect effect(const ExchangeStep& step) {
    std::vector<Type> atoms = output_types(step.formula);
    atoms.resize(atoms.size() / 2);
    return {sends(step, 0) || sends(step, 1) ? Moment{1, 0} : Moment{0, 1}, atoms};
  }
  Effect effect(const SplitStep& step) const {
    return {std::max(totals_[step.low].duration, totals_[step.high].duration), totals_[step.low].atoms};
  }

  void add_effects(const Procedure& procedure) {
    std::vector<Effect>& effects = step_effects_.emplace_back();
    Effect total;
    for (const PlanStep& step : procedure.steps) {
      effects.push_back(std::visit([&](const auto& kind) { return this->effect(kind); }, step));
      total.duration = after(total.duration, effects.back().duration);
      if (effects.back().atoms) total.atoms = effects.back().atoms;
    }
    totals_.push_back(std::move(total));
  }

  void follow(std::size_t procedure, const Arrival& arrival, const std::shared_ptr<const Cohort>& cohort) {
    Action next{.moment = arrival.moment, .cohort = cohort, .atoms = arrival.atoms};
    for (std::size_t i = 0; i < step_effects_[procedure].size(); ++i) {
      const Effect& effect = step_effects_[procedure][i];
      next.step = &plan_.procedures[procedure].steps[i];
      Action action = next;
      if (effect.duration.round > 0 && !std::holds_alternative<SplitStep>(*next.step))
        action.moment.tick = kSendingTick;
      std::visit([&](const auto& kind) { this->add(kind, action); }, *next.step);
      next.moment = after(next.moment, effect.duration);
      if (effect.atoms) next.atoms = *effect.atoms;
    }
  }

  static Label label_bit(const Action& action, int bit) {
    return deposit(Label{1} << bit, action.cohort->window);
  }

  void add(const MapStep& /*step*/, const Action& action) { actions_.push_back(action); }

  void add(const RouteStep& /*step*/, const Action& /*action*/) {}

  void add(const ExchangeStep& step, Action action) {
    action.form = Action::Form::Exchange;
    action.first = label_bit(action, step.bit);
    actions_.push_back(std::move(action));
  }

  void add(const PermuteStep& step, Action action) {
    for (const auto& [first, second] : bit_swaps(step)) {
      action.first = label_bit(action, first);
      action.second = label_bit(action, second);
      for (const Action::Form form : {Action::Form::Relay, Action::Form::Forward}) {
        action.form = form;
        actions_.push_back(action);
        ++action.moment.round;
      }
    }
  }

  void add(const SplitStep& step, const Action& action) {
    const Cohort& cohort = *action.cohort;
    const Label bit = label_bit(action, step.bit);
    const bool is_uniform = step.low == step.high;
    const Arrival arrival{action.moment, cohort.window & ~bit, cohort.twins | (is_uniform ? bit : 0),
                          action.atoms};
    const auto enter = [&](std::size_t procedure, Label side) {
      if (plan_.procedures[procedure].steps.empty()) return;
      std::vector<Label>& corners = arrivals_[procedure][arrival];
      for (const Label corner : cohort.corners) corners.push_back(corner | side);
    };
    enter(step.low, 0);
    if (!is_uniform) enter(step.high, bit);
  }

  const Plan& plan_;
  std::vector<std::vector<Effect>> step_effects_;
  std::vector<Effect> totals_;
  std::vector<std::map<Arrival, std::vector<Label>>> arrivals_;
  std::vector<Action> actions_;
};

}  // namespace

std::vector<Action> timetable(const Plan& plan, const Stage& stage) { return Timetabler(plan).run(stage); }

double timetable_corners(const Plan& plan, const Stage& stage) {
  std::vector<double> corners;
  for (const Procedure& procedure : plan.procedures) {
    double count = procedure.steps.empty() ? 0 : 1;
    for (const PlanStep& step : procedure.steps) {
      if (const auto* split = std::get_if<SplitStep>(&step))
        count += corners[split->low] + (split->low == split->high ? 0 : corners[split->high]);
    }
    corners.push_back(count);
  }
  return corners[stage.procedure];
}

}  // namespace tiezip
