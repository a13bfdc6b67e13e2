#include "exec/passes/relabel.hpp"

#include <algorithm>
#include <set>

#include "exec/passes/carry.hpp"
#include "exec/plan/cost.hpp"
#include "exec/plan/editing.hpp"
#include "exec/plan/permutation.hpp"
#include "exec/plan/steps.hpp"

namespace tiezip {
namespace {

// Whether carrying pays shows only at the end, so each of these is tried on the whole plan.
struct Policy {
  bool carries_shared = false;  // lists that several stages read
  bool meets_permuted = false;  // lists that a stage reads in different layouts meet in one of those
};

// The columns that must be in order: the results, and what anything but a stage reads.
std::set<std::size_t> pinned_columns(const Routine& routine) {
  std::set<std::size_t> pinned(routine.outputs.begin(), routine.outputs.end());
  for (const Operation& operation : routine.operations) {
    if (std::holds_alternative<Stage>(operation)) continue;
    visit_columns(
        operation, [&](std::size_t column) { pinned.insert(column); }, [](std::size_t /*column*/) {});
  }
  return pinned;
}

class RoutineRelabelling {
 public:
  RoutineRelabelling(const Plan& from, Plan& to, LayoutCarrier& carrier, Policy policy, Routine routine)
      : from_(from),
        to_(to),
        carrier_(carrier),
        policy_(policy),
        routine_(std::move(routine)),
        pinned_(pinned_columns(routine_)) {
    for (const Operation& operation : routine_.operations) {
      const auto* stage = std::get_if<Stage>(&operation);
      if (!stage) continue;
      for (const auto& [writer, columns] : by_writer(stage->reads)) ++outcomes_[writer].readers;
      for (const std::size_t column : stage->writes) writers_[column] = stage;
    }
  }

  Routine run() && {
    for (const Operation& operation : routine_.operations) {
      if (const auto* stage = std::get_if<Stage>(&operation)) {
        add(*stage);
      } else {
        operations_.push_back(operation);
      }
    }
    for (const Operation& operation : routine_.operations) {
      const auto* stage = std::get_if<Stage>(&operation);
      if (!stage) continue;
      Outcome& outcome = outcomes_[stage];
      std::get<Stage>(operations_[outcome.place]).procedure =
          place_by_name(to_.procedures, {level_of(*stage), std::move(outcome.carried.steps)});
    }
    routine_.operations = std::move(operations_);
    return std::move(routine_);
  }

 private:
  // What has become of a stage. Its one reader may still add to its steps.
  struct Outcome {
    int readers = 0;
    std::size_t place = 0;
    Carried carried;
  };
  // Columns by the stage that writes them, in the order of their first use. Null stands for all else.
  using Groups = std::vector<std::pair<const Stage*, std::vector<std::size_t>>>;

  int level_of(const Stage& stage) const { return from_.procedures[stage.procedure].level; }

  Groups by_writer(const std::vector<std::size_t>& columns) const {
    Groups groups;
    for (const std::size_t column : columns) {
      const Stage* writer = writers_.contains(column) ? writers_.at(column) : nullptr;
      auto group = std::ranges::find(groups, writer, &Groups::value_type::first);
      if (group == groups.end()) group = groups.insert(group, {writer, {}});
      if (std::ranges::count(group->second, column) == 0) group->second.push_back(column);
    }
    return groups;
  }

  bool is_pinned(const Stage& stage) {
    return std::ranges::any_of(stage.writes, [&](std::size_t column) { return pinned_.contains(column); });
  }

  Layout meeting_layout(const std::vector<Layout>& layouts, const Layout& in_order) const {
    const auto price = [&](const Layout& meeting) {
      int rounds = 0;
      for (const Layout& each : layouts)
        rounds += rounds_of(permutation::then(each, permutation::inverse(meeting)));
      return std::pair(meeting == in_order, rounds);
    };
    if (layouts.empty()) return in_order;
    std::vector<Layout> candidates;
    for (const Layout& each : layouts) place_in(candidates, each);
    if (candidates.size() == 1) return candidates[0];
    std::vector<std::pair<bool, int>> prices(candidates.size());
    std::ranges::transform(candidates, prices.begin(), price);
    const auto best = std::ranges::min_element(prices);
    return policy_.meets_permuted || best->second == 0 ? candidates[best - prices.begin()] : in_order;
  }

  void add(const Stage& stage) {
    const Layout in_order = permutation::identity(level_of(stage));
    const Groups groups = by_writer(stage.reads);
    std::vector<Layout> layouts;
    for (const auto& [writer, columns] : groups)
      layouts.push_back(writer ? outcomes_[writer].carried.layout : in_order);
    const Layout meeting = meeting_layout(layouts, in_order);
    Stage relabelled = stage;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      const auto& [writer, columns] = groups[i];
      if (layouts[i] == meeting) continue;
      if (writer && outcomes_[writer].readers == 1 && !is_pinned(*writer)) {
        outcomes_[writer].carried.settle(meeting);
      } else {
        read_moved_copies(relabelled, columns, layouts[i], meeting);
      }
    }
    Outcome& outcome = outcomes_[&stage];
    outcome.place = operations_.size();
    outcome.carried = carrier_.carry(stage.procedure, meeting);
    if (is_pinned(stage) || (outcome.readers > 1 && !policy_.carries_shared))
      outcome.carried.settle(in_order);
    operations_.emplace_back(std::move(relabelled));
  }

  void read_moved_copies(Stage& reader, const std::vector<std::size_t>& columns, const Layout& layout,
                         const Layout& wanted) {
    Carried move{.layout = layout};
    move.settle(wanted);
    Stage copying{place_by_name(to_.procedures, {level_of(reader), std::move(move.steps)}), columns};
    for (const std::size_t column : columns) {
      copying.writes.push_back(routine_.columns.size());
      routine_.columns.push_back(Slot(routine_.columns[column]));
      std::ranges::replace(reader.reads, column, copying.writes.back());
    }
    operations_.emplace_back(std::move(copying));
  }

  const Plan& from_;
  Plan& to_;
  LayoutCarrier& carrier_;
  Policy policy_;
  Routine routine_;
  std::set<std::size_t> pinned_;
  std::map<std::size_t, const Stage*> writers_;
  std::map<const Stage*, Outcome> outcomes_;
  std::vector<Operation> operations_;
};

Plan relabelled(const Plan& plan, Policy policy) {
  Plan result{.level = plan.level, .guarantee = plan.guarantee, .failure = plan.failure};
  LayoutCarrier carrier(plan, result);
  const auto rewritten = [&](const Routine& routine) {
    return RoutineRelabelling(plan, result, carrier, policy, routine).run();
  };
  for (const Routine& routine : plan.routines) result.routines.push_back(rewritten(routine));
  result.main = rewritten(plan.main);
  return result;
}

}  // namespace

Plan relabel(Plan plan) {
  const auto moves = [](const Procedure& procedure) {
    return std::ranges::any_of(procedure.steps, only_moves);
  };
  if (std::ranges::none_of(plan.procedures, moves)) return plan;
  constexpr std::array<Policy, 4> kPolicies{{{false, false}, {true, false}, {false, true}, {true, true}}};
  const bool has_choice = plan.main.operations.size() > 1 || !plan.routines.empty();
  std::optional<Plan> best;
  auto fewest = cost_of(plan).rounds;
  for (const Policy policy : std::span(kPolicies).first(has_choice ? kPolicies.size() : 1)) {
    Plan candidate = relabelled(plan, policy);
    if (const auto rounds = cost_of(candidate).rounds; rounds < fewest) {
      fewest = rounds;
      best = std::move(candidate);
    }
  }
  return best ? std::move(*best) : std::move(plan);
}

}  // namespace tiezip
