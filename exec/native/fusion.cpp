#include "exec/native/fusion.hpp"

#include <cmath>

#include "exec/passes/laws/cut.hpp"
#include "exec/plan/editing.hpp"

namespace tiezip::native {
namespace {

// Of a chain of calls that only move atoms, and of one that computes.
constexpr int kMovingTurns = 2;
constexpr int kComputingTurns = 1;
// Helpers are put in to this depth, until the routine has this many operations.
constexpr int kDeepestHelper = 3;
constexpr std::size_t kMostOperations = 400;
constexpr int kLeastReducedLevel = 8;

int level_of(const Routine& routine) {
  int level = 0;
  for (const Slot& column : routine.columns) level = std::max(level, column.level);
  return level;
}

template <class Visit>
void visit_reads(const Operation& operation, Visit visit) {
  visit_columns(operation, visit, [](std::size_t /*column*/) {});
}

template <class Visit>
void visit_writes(const Operation& operation, Visit visit) {
  visit_columns(operation, [](std::size_t /*column*/) {}, visit);
}

}  // namespace

const Law* Fusion::law_of(Callee callee, const Routine& routine,
                          const std::vector<std::size_t>& reads) const {
  const std::vector<Slot> slots = items_at(routine.columns, reads);
  const bool is_long =
      std::ranges::any_of(slots, [](const Slot& slot) { return slot.level >= kLeastLawLevel; });
  return is_long && batch_.low == 0 ? laws_.find(callee, reads, slots) : nullptr;
}

// Calls in a batch are in the cache already.
bool Fusion::is_reduced(std::size_t callee) const {
  return batch_.low == 0 && batch_.high <= target_.row_bits && unroller_.is_reduction(callee) &&
         level_of(plan_.routines[callee]) + batch_.high >= kLeastReducedLevel;
}

bool Fusion::is_barrier(const Routine& routine, const Operation& operation) const {
  if (const auto* stage = std::get_if<Stage>(&operation))
    return !unroller_.is_pointwise(stage->procedure) &&
           !law_of({false, stage->procedure}, routine, stage->reads);
  const auto* group = std::get_if<CallGroup>(&operation);
  return group && !is_reduced(group->routine) &&
         std::ranges::any_of(group->calls, [&](const CallGroup::Call& call) {
           return !law_of({true, group->routine}, routine, call.reads);
         });
}

int Fusion::barriers_in(const Routine& routine, int depth) const {
  int count = 0;
  for (const Operation& operation : routine.operations) {
    if (!is_barrier(routine, operation)) continue;
    const auto* group = std::get_if<CallGroup>(&operation);
    const bool is_helper = group && depth > 0 && barriers_in(plan_.routines[group->routine], depth - 1) == 0;
    if (!is_helper) count += group ? static_cast<int>(group->calls.size()) : 1;
  }
  return count;
}

// A helper is put in if it has no barrier. A recursion with one call has
// a turn put in while its lists outgrow the cache, which halves its trips through memory.
Routine Fusion::prepared(const Routine& routine) const {
  const auto opened = [&](const Routine& caller, const CallGroup& group,
                          int turns) -> std::optional<Unroller::Opened> {
    if (!is_barrier(caller, group) || caller.operations.size() > kMostOperations) return std::nullopt;
    const Routine& callee = plan_.routines[group.routine];
    const bool is_alone = group.calls.size() == 1;
    if (is_alone && unroller_.only_moves(group.routine) && turns < kMovingTurns) return {{callee, turns + 1}};
    if (batch_.low > 0 || level_of(callee) < kLeastReducedLevel) return std::nullopt;
    const int barriers = barriers_in(callee, kDeepestHelper);
    if (barriers == 0) return {{callee, turns}};
    const bool is_large = std::ldexp(unroller_.width(group.routine), batch_.high) >
                          static_cast<double>(target_.second_cache_bytes);
    if (is_alone && barriers == 1 && is_large && turns < kComputingTurns)
      return {{hoisted(callee), turns + (level_of(callee) < level_of(routine) ? 1 : 0)}};
    return std::nullopt;
  };
  return Unroller::with_calls_put_in(hoisted(routine), opened);
}

// What is to be joined with the results of a barrier, and needs none of them, comes before it. It may then be
// stored by the loop that stores the barrier's arguments, which often reads the same atoms.
Routine Fusion::hoisted(Routine routine) const {
  std::vector<Operation>& operations = routine.operations;
  const auto barrier =
      std::ranges::find_if(operations, [&](const Operation& each) { return is_barrier(routine, each); });
  std::vector<bool> is_late(routine.columns.size());
  std::vector<bool> is_wanted(routine.columns.size());
  for (const Operation& operation : std::span(barrier, operations.end())) {
    bool waits = is_barrier(routine, operation);
    visit_reads(operation, [&](std::size_t column) { waits = waits || is_late[column]; });
    visit_writes(operation, [&](std::size_t column) { is_late[column] = waits; });
    const auto* join = std::get_if<Join>(&operation);
    if (join && waits && join->bit == routine.columns[join->low].level)
      visit_reads(operation, [&](std::size_t column) { is_wanted[column] = !is_late[column]; });
  }
  auto late = operations.end();
  std::vector<Operation> early;
  while (late != barrier) {
    bool moves = false;
    visit_writes(*--late, [&](std::size_t column) { moves = moves || is_wanted[column]; });
    if (!moves) continue;
    visit_reads(*late, [&](std::size_t column) { is_wanted[column] = true; });
    early.push_back(std::move(*late));
    late = operations.erase(late);
  }
  operations.insert(barrier, early.rbegin(), early.rend());
  return routine;
}

}  // namespace tiezip::native
