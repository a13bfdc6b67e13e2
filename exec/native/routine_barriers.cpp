#include <bit>
#include <cmath>

#include "exec/native/routine_writer.hpp"

namespace tiezip::native {

void Routines::Writer::add_sweeps(const Stage& stage) {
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

// Breadth first as far as the batch fits the cache, and depth first from there.
void Routines::Writer::add_calls(const CallGroup& group) {
  for (const CallGroup::Call& call : group.calls) end_scans(call.reads);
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

Bundle Routines::Writer::bundle(std::size_t routine, std::span<const CallGroup::Call> calls) {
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

Frame::Call Routines::Writer::call(std::size_t routine, const Bundle& bundle) {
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
    call.arguments.push_back(
        bind(routines_.program_.bound_array(routine, layout.size()), callee.columns[column].atom, location));
    layout.push_back({index.bits, index.origin & index.used()});
  };
  for (std::size_t i = 0; i < callee.inputs.size(); ++i)
    pass(callee.inputs[i], *flow_[bundle.arguments[i]].location);
  for (std::size_t i = 0; i < callee.outputs.size(); ++i) pass(callee.outputs[i], *bundle.results[i]);
  call.body = &routines_.body(routine, bundle.batch, layout);
  return call;
}

}  // namespace tiezip::native
