#include "exec/native/routine_writer.hpp"

#include "exec/native/follow.hpp"
#include "exec/native/passes.hpp"
#include "exec/native/reduction.hpp"
#include "exec/plan/editing.hpp"

namespace tiezip::native {
namespace {

// One loop makes joins in at most this many dimensions, and repeats a formula for their halves up to this
// size.
constexpr int kMostJoined = 3;
constexpr long kRepeatedSize = 64;

}  // namespace

Routines::Writer::Writer(Routines& routines, std::size_t family, const Routine& routine, Batch batch,
                         const std::vector<Location>& columns)
    : routines_(routines),
      routine_(routine),
      batch_(batch),
      fusion_(routines.fusion(batch)),
      uses_(routine, fusion_),
      frame_(routines.program_, family, columns.size()),
      flow_(frame_.flow()),
      lawful_(routines.program_, frame_, batch.high),
      ids_(routine.columns.size()),
      homes_(routine.columns.size()) {
  auto location = columns.begin();
  for (const std::size_t input : routine.inputs) ids_[input] = flow_.stored(atom(input), *location++);
  for (const std::size_t output : routine.outputs) homes_[output] = *location++;
}

Body Routines::Writer::write() {
  for (const Operation& operation : routine_.operations) {
    std::visit([&](const auto& kind) { add(kind); }, operation);
    Columns writes;
    visit_columns(operation, [](std::size_t) {}, [&](std::size_t column) { writes.push_back(column); });
    keep(writes);
  }
  frame_.flush();
  return frame_.finish();
}

Body Routines::Writer::write_unrolled() {
  is_unrolled_ = true;
  for (const Operation& operation : routine_.operations)
    std::visit([&](const auto& kind) { add(kind); }, operation);
  for (const std::size_t output : routine_.outputs) frame_.request(ids_[output], *homes_[output]);
  frame_.flush_unrolled(batch_.low, batch_.high);
  return frame_.finish();
}

void Routines::Writer::name(const Columns& columns, const Flow::Ids& ids) {
  for (std::size_t i = 0; i < ids.size(); ++i) ids_[columns[i]] = ids[i];
}

std::optional<Location> Routines::Writer::home(std::size_t column) {
  if (homes_[column]) return homes_[column];
  if (const std::optional<std::size_t> successor = uses_.successor(column)) return home(*successor);
  const Join* join = uses_.join_of(column);
  if (!join) return std::nullopt;
  if (!home(join->write)) homes_[join->write] = frame_.allocate(atom(column), level(join->write));
  return home(join->write)->half(batch_.low + join->bit, column == join->high);
}

// The results of one operation are stored together or not at all, since they need the same atoms.
void Routines::Writer::keep(const Columns& columns) {
  if (frame_.awaits_totals()) {
    Columns used = columns;
    std::erase_if(used, [&](std::size_t column) { return !uses_.is_used(column); });
    end_scans(used);
    frame_.flush();
  }
  Columns viewed = columns;
  std::erase_if(viewed, [&](std::size_t column) { return !uses_.is_viewed(column); });
  const bool is_heavy = !frame_.is_light(ids_of(viewed));
  const auto is_better_stored = [&](std::size_t column) {
    return uses_.is_kept(column) ||
           (uses_.is_read_again(column) && !frame_.is_better_recomputed(ids_[column])) ||
           (is_heavy && uses_.is_viewed(column)) ||
           (uses_.awaits_other_half(column) && frame_.is_solid(home(column).value()));
  };
  for (const std::size_t column : columns) {
    if (uses_.is_output(column) || (!flow_[ids_[column]].location && is_better_stored(column))) store(column);
  }
}

void Routines::Writer::store(std::size_t column) {
  const Flow::Column known = flow_[ids_[column]];
  // Two columns of the routine may be one of the flow, and each has its own place.
  if (frame_.is_requested(ids_[column])) ids_[column] = flow_.view(ids_[column], Index::natural(known.level));
  const std::optional<Location> place = home(column);
  const bool goes_home = uses_.is_output(column) || (place && frame_.is_solid(*place));
  frame_.request(ids_[column], goes_home ? *place : frame_.allocate(known.atom, known.level, known.varying));
}

void Routines::Writer::end_scans(const Columns& columns) {
  bool is_any_open = false;
  for (const std::size_t column : columns) {
    if (flow_[ids_[column]].order == Flow::Order::Any) continue;
    if (!frame_.is_requested(ids_[column])) store(column);
    is_any_open = true;
  }
  if (is_any_open) frame_.flush();
}

void Routines::Writer::add(const View& view) {
  if (frame_.is_requested(ids_[view.read]) && !flow_[ids_[view.read]].location) frame_.flush();
  ids_[view.write] = flow_.view(
      ids_[view.read], over_batch({view.bits, view.origin}, routine_.columns[view.read].level, batch_));
}

void Routines::Writer::add(const Join& join) {
  end_scans({join.low, join.high});
  Flow::Ids halves = ids_of({join.low, join.high});
  if (!is_unrolled_) frame_.limit_joins(halves, kMostJoined - 1);
  ids_[join.write] = flow_.join(batch_.low + join.bit, halves[0], halves[1]);
}

void Routines::Writer::add(const Stage& stage) {
  if (is_unrolled_)
    return name(stage.writes, follow(flow_, routines_.plan_, stage.procedure, batch_, ids_of(stage.reads)));
  if (!routines_.sweeps_maps_ && routines_.unroller_.is_pointwise(stage.procedure)) return add_maps(stage);
  if (add_by_law({false, stage.procedure}, stage.reads, stage.writes)) return;
  const Plan& plan = routines_.plan_;
  if (const auto move = batch_.low == 0 ? xor_move_of(plan, plan.procedures[stage.procedure]) : std::nullopt)
    return name(stage.writes, lawful_.write(*move, ids_of(stage.reads), results_of(stage.writes, true)));
  add_sweeps(stage);
}

void Routines::Writer::add_maps(const Stage& stage) {
  if (!flow_.go_together(ids_of(stage.reads))) end_scans(stage.reads);
  const Procedure& procedure = routines_.plan_.procedures[stage.procedure];
  Flow::Ids ids = ids_of(stage.reads);
  for (const PlanStep& step : procedure.steps) {
    const Formula& formula = std::get<MapStep>(step).formula;
    frame_.limit_joins(ids, instruction_count(formula) << kMostJoined <= kRepeatedSize ? kMostJoined : 1);
    ids = flow_.map(formula, ids, position_in(formula, procedure.level, batch_));
  }
  name(stage.writes, ids);
}

void Routines::Writer::add(CallGroup group) {
  std::erase_if(group.calls, [&](const CallGroup::Call& call) {
    if (!fusion_.is_reduced(group.routine)) return add_by_law({true, group.routine}, call.reads, call.writes);
    end_scans(call.reads);
    name(call.writes, write_reduction(frame_, routines_.plan_, group.routine, batch_, ids_of(call.reads)));
    return true;
  });
  if (!group.calls.empty()) add_calls(group);
}

bool Routines::Writer::add_by_law(Callee callee, const Columns& reads, const Columns& writes) {
  const Law* law = fusion_.law_of(callee, routine_, reads);
  if (law) name(writes, lawful_.write(*law, ids_of(reads), results_of(writes, false)));
  return law != nullptr;
}

std::vector<LawfulCalls::Result> Routines::Writer::results_of(const Columns& writes, bool needs_homes) {
  std::vector<LawfulCalls::Result> results;
  results.reserve(writes.size());
  for (const std::size_t write : writes)
    results.push_back(
        {routine_.columns[write], uses_.is_used(write), needs_homes ? home(write) : std::nullopt});
  return results;
}

}  // namespace tiezip::native
