#include "exec/native/routine.hpp"

#include <bit>
#include <cmath>

#include "exec/native/follow.hpp"
#include "exec/native/lawful.hpp"
#include "exec/native/passes.hpp"
#include "exec/native/uses.hpp"
#include "exec/passes/laws/cut.hpp"
#include "exec/plan/editing.hpp"

namespace tiezip::native {
namespace {

constexpr std::size_t kMostLayouts = 6;
// One loop makes joins in at most this many dimensions, and repeats a formula for their halves up to this
// size.
constexpr int kMostJoined = 3;
constexpr long kRepeatedSize = 64;
// Calls in sequence become scalar code, which has no shuffles, and gains more from each call that it saves.
constexpr double kScalarAllowance = 3;

}  // namespace

class Routines::Writer {
 public:
  // `columns` are the inputs and then the outputs.
  Writer(Routines& routines, std::size_t family, const Routine& routine, Batch batch,
         const std::vector<Location>& columns)
      : routines_(routines),
        routine_(routine),
        batch_(batch),
        uses_(routine, routines.unroller_),
        frame_(routines.program_, family, columns.size()),
        flow_(frame_.flow()),
        lawful_(routines.program_, frame_, batch.high),
        ids_(routine.columns.size()),
        homes_(routine.columns.size()) {
    auto location = columns.begin();
    for (const std::size_t input : routine.inputs) ids_[input] = flow_.stored(atom(input), *location++);
    for (const std::size_t output : routine.outputs) homes_[output] = *location++;
  }

  Body write() {
    for (const Operation& operation : routine_.operations) {
      std::visit([&](const auto& kind) { add(kind); }, operation);
      visit_columns(operation, [](std::size_t) {}, [&](std::size_t column) { keep(column); });
    }
    frame_.flush();
    return frame_.finish();
  }

  // As one kernel. The routine has neither calls nor routes.
  Body write_unrolled() {
    is_unrolled_ = true;
    for (const Operation& operation : routine_.operations)
      std::visit([&](const auto& kind) { add(kind); }, operation);
    for (const std::size_t output : routine_.outputs) frame_.request(ids_[output], *homes_[output]);
    frame_.flush_unrolled(batch_.low, batch_.high);
    return frame_.finish();
  }

 private:
  Type atom(std::size_t column) const { return routine_.columns[column].atom; }
  int level(std::size_t column) const { return routine_.columns[column].level + batch_.bits(); }

  std::vector<Flow::Id> ids_of(const std::vector<std::size_t>& columns) const {
    std::vector<Flow::Id> ids(columns.size());
    std::ranges::transform(columns, ids.begin(), [&](std::size_t column) { return ids_[column]; });
    return ids;
  }

  // Where a column can be written so that it need not be copied.
  std::optional<Location> home(std::size_t column) {
    if (homes_[column]) return homes_[column];
    if (const std::optional<std::size_t> successor = uses_.successor(column)) return home(*successor);
    const Join* join = uses_.join_of(column);
    if (!join && is_shifted(column)) homes_[column] = lawful_.allocate_padded(routine_.columns[column]);
    if (!join) return homes_[column];
    if (!home(join->write)) homes_[join->write] = frame_.allocate(atom(column), level(join->write));
    return home(join->write)->half(batch_.low + join->bit, column == join->high);
  }

  void keep(std::size_t column) {
    const bool is_output = std::ranges::count(routine_.outputs, column) > 0;
    const Flow::Column known = flow_[ids_[column]];
    if (!is_output && (!uses_.is_kept(column) || known.location)) return;
    // Two columns of the routine may be one of the flow, and each has its own place.
    if (frame_.is_requested(ids_[column]))
      ids_[column] = flow_.view(ids_[column], Index::natural(known.level));
    const std::optional<Location> place = home(column);
    const bool goes_home = is_output || (place && frame_.is_solid(*place));
    frame_.request(ids_[column],
                   goes_home ? *place : frame_.allocate(known.atom, known.level, known.varying));
  }

  // Stores the joins among `reads` if they are in more dimensions than that.
  void limit_joins(std::vector<Flow::Id>& reads, int most) {
    Mask joined = 0;
    for (const Flow::Id read : reads) joined |= flow_[read].joined;
    if (is_unrolled_ || std::popcount(joined) <= most) return;
    for (Flow::Id& read : reads) {
      if (flow_[read].joined != 0) read = frame_.in_memory(read, false);
    }
    frame_.flush();
  }

  void add(const View& view) {
    if (frame_.is_requested(ids_[view.read]) && !flow_[ids_[view.read]].location) frame_.flush();
    ids_[view.write] = flow_.view(
        ids_[view.read], over_batch({view.bits, view.origin}, routine_.columns[view.read].level, batch_));
  }

  void add(const Join& join) {
    std::vector<Flow::Id> halves = ids_of({join.low, join.high});
    limit_joins(halves, kMostJoined - 1);
    ids_[join.write] = flow_.join(batch_.low + join.bit, halves[0], halves[1]);
  }

  void name(const std::vector<std::size_t>& columns, const std::vector<Flow::Id>& ids) {
    for (std::size_t i = 0; i < ids.size(); ++i) ids_[columns[i]] = ids[i];
  }

  std::vector<LawfulCalls::Result> results_of(const std::vector<std::size_t>& writes, bool needs_homes) {
    std::vector<LawfulCalls::Result> results;
    results.reserve(writes.size());
    for (const std::size_t write : writes)
      results.push_back(
          {routine_.columns[write], uses_.is_used(write), needs_homes ? home(write) : std::nullopt});
    return results;
  }

  // False if the stage or the call has none.
  template <class Use>
  bool add_by_law(Callee callee, const Use& use) {
    const Law* law = routines_.law_of(callee, routine_, use.reads, batch_);
    if (!law) return false;
    name(use.writes, lawful_.write(*law, ids_of(use.reads),
                                   results_of(use.writes, std::holds_alternative<Scan>(law->form))));
    return true;
  }

  bool is_shifted(std::size_t column) {
    const auto shifts = [&](Callee callee, const std::vector<std::size_t>& reads) {
      const Law* law =
          std::ranges::count(reads, column) > 0 ? routines_.law_of(callee, routine_, reads, batch_) : nullptr;
      return law != nullptr && std::holds_alternative<Shift>(law->form);
    };
    return !is_unrolled_ && std::ranges::any_of(uses_.readers(column), [&](const Operation* reader) {
      if (const auto* stage = std::get_if<Stage>(reader))
        return shifts({false, stage->procedure}, stage->reads);
      const auto* group = std::get_if<CallGroup>(reader);
      return group != nullptr && shifts({true, group->routine}, group->calls[0].reads);
    });
  }

  void add(const Stage& stage) {
    if (is_unrolled_)
      return name(stage.writes, follow(flow_, routines_.plan_, stage.procedure, batch_, ids_of(stage.reads)));
    if (!routines_.sweeps_maps_ && routines_.unroller_.is_pointwise(stage.procedure)) return add_maps(stage);
    if (add_by_law({false, stage.procedure}, stage)) return;
    if (const auto move = batch_.low == 0
                              ? xor_move_of(routines_.plan_, routines_.plan_.procedures[stage.procedure])
                              : std::nullopt)
      return name(stage.writes, lawful_.write(*move, ids_of(stage.reads), results_of(stage.writes, true)));
    std::vector<Flow::Id> reads = ids_of(stage.reads);
    for (std::size_t i = 0; i < reads.size(); ++i) {
      const std::optional<Location>& place = homes_[stage.reads[i]];
      if (place && is_natural(*place) && !flow_[reads[i]].location && !frame_.is_requested(reads[i]))
        frame_.request(reads[i], *place);
      reads[i] = frame_.in_memory(reads[i], true);
    }
    frame_.flush();
    Row row;
    for (const std::size_t read : stage.reads) row.push_back(atom(read));
    const Stages::Written& written = routines_.stages_.write(stage.procedure, row, batch_.low, batch_.high);
    Frame::Call call{&written.body};
    for (std::size_t i = 0; i < reads.size(); ++i)
      call.arguments.push_back(bind(written.inputs[i], row[i], *flow_[reads[i]].location));
    for (std::size_t i = 0; i < stage.writes.size(); ++i) {
      const std::size_t write = stage.writes[i];
      std::optional<Location> place = home(write);
      if (!place || !is_natural(*place)) place = frame_.allocate(atom(write), level(write));
      call.arguments.push_back(bind(written.outputs[i], atom(write), *place));
      ids_[write] = flow_.stored(atom(write), *place);
    }
    frame_.call({call});
  }

  void add_maps(const Stage& stage) {
    const Procedure& procedure = routines_.plan_.procedures[stage.procedure];
    std::vector<Flow::Id> ids = ids_of(stage.reads);
    for (const PlanStep& step : procedure.steps) {
      const Formula& formula = std::get<MapStep>(step).formula;
      limit_joins(ids, instruction_count(formula) << kMostJoined <= kRepeatedSize ? kMostJoined : 1);
      ids = flow_.map(formula, ids, position_in(formula, procedure.level, batch_));
    }
    name(stage.writes, ids);
  }

  // Breadth first as far as the batch fits the cache, and depth first from there.
  void add(CallGroup group) {
    std::erase_if(group.calls,
                  [&](const CallGroup::Call& call) { return add_by_law({true, group.routine}, call); });
    if (group.calls.empty()) return;
    const double room = static_cast<double>(routines_.program_.target().first_cache_bytes) /
                        std::ldexp(routines_.unroller_.width(group.routine), batch_.bits());
    std::vector<Bundle> bundles;
    for (std::span<const CallGroup::Call> rest = group.calls; !rest.empty();) {
      const std::size_t count =
          std::bit_floor(static_cast<std::size_t>(std::clamp<double>(room, 1, rest.size())));
      bundles.push_back(bundle(group.routine, rest.first(count)));
      rest = rest.subspan(count);
    }
    frame_.flush();
    std::vector<Frame::Call> calls;
    calls.reserve(bundles.size());
    for (const Bundle& bundle : bundles) calls.push_back(call(group.routine, bundle));
    frame_.call(calls);
  }

  Bundle bundle(std::size_t routine, std::span<const CallGroup::Call> calls) {
    std::vector<Bundle> parts;
    for (const CallGroup::Call& call : calls) {
      Bundle& part = parts.emplace_back(Bundle{batch_, 0, ids_of(call.reads)});
      for (const std::size_t write : call.writes) part.results.push_back(home(write));
    }
    const Bundled bundled(flow_, routines_.plan_.routines[routine], parts);
    Bundle whole = bundled.whole();
    const bool in_natural_order = routines_.is_crowded(routine, whole.batch);
    for (Flow::Id& argument : whole.arguments) argument = frame_.in_memory(argument, in_natural_order);
    for (std::size_t i = 0; i < whole.results.size(); ++i) {
      const Slot& result = routine_.columns[calls[0].writes[i]];
      std::optional<Location>& place = whole.results[i];
      if (!place || !(in_natural_order ? is_natural(*place) : frame_.is_solid(*place)))
        place = frame_.allocate(result.atom, result.level + whole.batch.bits());
      for (std::size_t call = 0; call < calls.size(); ++call)
        ids_[calls[call].writes[i]] = flow_.stored(result.atom, bundled.part_of(*place, result.level, call));
    }
    return whole;
  }

  Frame::Call call(std::size_t routine, const Bundle& bundle) {
    const Routine& callee = routines_.plan_.routines[routine];
    Frame::Call call;
    Layout layout;
    const auto pass = [&](std::size_t column, const Location& location) {
      const Index& index = location.index;
      call.footprints.push_back(
          {location.array,
           layout.size() >= callee.inputs.size(),
           static_cast<long>(index.origin),
           {},
           binary_loops(index.strides(first_dimensions(static_cast<int>(index.bits.size()))))});
      call.arguments.push_back(bind(routines_.program_.bound_array(routine, layout.size()),
                                    callee.columns[column].atom, location));
      layout.push_back({index.bits, index.origin & index.used()});
    };
    for (std::size_t i = 0; i < callee.inputs.size(); ++i)
      pass(callee.inputs[i], *flow_[bundle.arguments[i]].location);
    for (std::size_t i = 0; i < callee.outputs.size(); ++i) pass(callee.outputs[i], *bundle.results[i]);
    call.body = &routines_.body(routine, bundle.batch, layout);
    return call;
  }

  Routines& routines_;
  const Routine& routine_;
  Batch batch_;
  Uses uses_;
  Frame frame_;
  Flow& flow_;
  LawfulCalls lawful_;
  std::vector<Flow::Id> ids_;
  std::vector<std::optional<Location>> homes_;  // of the outputs, and of joins whose halves asked for one
  bool is_unrolled_ = false;
};

const Law* Routines::law_of(Callee callee, const Routine& routine, const std::vector<std::size_t>& reads,
                            Batch batch) {
  const std::vector<Slot> slots = items_at(routine.columns, reads);
  const bool is_long =
      std::ranges::any_of(slots, [](const Slot& slot) { return slot.level >= kLeastLawLevel; });
  const Law* law = is_long && batch.low == 0 ? laws_.find(callee, reads, slots) : nullptr;
  // The lists of a batch have no room between them to shift into.
  return law && batch.high > 0 && std::holds_alternative<Shift>(law->form) ? nullptr : law;
}

Routine Routines::with_moves_merged(const Routine& routine, Batch batch) {
  return unroller_.with_moves_merged(routine, [&](const CallGroup& group) {
    return law_of({true, group.routine}, routine, group.calls[0].reads, batch) != nullptr;
  });
}

Body Routines::write_main() {
  const Batch rows{.high = program_.target().row_bits};
  const Routine main = with_moves_merged(plan_.main, rows);
  sweeps_maps_ = std::ranges::all_of(main.operations, [&](const Operation& operation) {
    const auto* stage = std::get_if<Stage>(&operation);
    return stage && !law_of({false, stage->procedure}, main, stage->reads, rows);
  });
  std::vector<Location> columns;
  for (const auto* list : {&main.inputs, &main.outputs}) {
    for (const std::size_t column : *list) {
      const int level = main.columns[column].level + rows.high;
      columns.push_back({static_cast<int>(columns.size()), level, Index::natural(level)});
    }
  }
  return Writer(*this, plan_.routines.size(), main, rows, columns).write();
}

const Body& Routines::body(std::size_t routine, Batch batch, const Layout& layout) {
  std::map<Layout, Body>& bodies = bodies_[{routine, batch}];
  if (const auto known = bodies.find(layout); known != bodies.end()) return known->second;
  std::vector<Location> columns;
  for (const Index& index : layout)
    columns.push_back({program_.bound_array(routine, columns.size()), std::countr_one(index.used()), index});
  const bool is_scalar = batch.bits() < program_.loop_lane_bits();
  const double allowance = is_scalar && unroller_.calls_repeatedly(routine) ? kScalarAllowance : 1;
  const bool is_small = unroller_.size(routine) <= allowance * unrolled_size_;
  const Routine& written = plan_.routines[routine];
  const Routine code = is_small ? unroller_.without_calls(written) : with_moves_merged(written, batch);
  Writer writer(*this, routine, code, batch, columns);
  return bodies[layout] = is_small ? writer.write_unrolled() : writer.write();
}

bool Routines::is_crowded(std::size_t routine, Batch batch) {
  return bodies_[{routine, batch}].size() >= kMostLayouts;
}

}  // namespace tiezip::native
