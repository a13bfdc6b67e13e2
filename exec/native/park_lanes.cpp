#include "exec/native/park_lanes.hpp"

#include <bit>
#include <set>

#include "exec/native/program.hpp"
#include "exec/plan/editing.hpp"

namespace tiezip::native {
namespace {

enum class End { First, Last };

// As its columns suggest. The values are the same for any number.
int lane_bits_of(const Routine& routine, const Target& target) {
  long widest = 1;
  for (const auto& [atom, level] : routine.columns)
    widest = std::max(widest, atom.is_in(kComplexFloats) ? atom_bytes(atom) / 2 : atom_bytes(atom));
  return std::countr_zero<unsigned>(target.vector_bytes / widest);
}

// Whether the stage is one sweep in natural order, whose exchange at that end is across the lanes.
bool crosses_lanes(const Flattener& flattener, const Stage& stage, End end, int lane_bits) {
  if (!flattener.is_uniform(stage.procedure)) return false;
  std::vector<Piece> pieces = flattener.pieces(stage.procedure);
  if (pieces.size() != 1) return false;
  Sweep& sweep = std::get<Sweep>(pieces[0]);
  if (end == End::Last) std::ranges::reverse(sweep.actions);
  const auto exchange =
      std::ranges::find_if(sweep.actions, [](const Action& action) { return action.across.has_value(); });
  return !sweep.permutes() && std::ssize(sweep.order) >= 2L * lane_bits && exchange != sweep.actions.end() &&
         exchange->across < lane_bits;
}

// The stages that write what `reader` reads. None unless stages write all of it, and for that reader alone.
std::set<std::size_t> suppliers_of(const Routine& routine, std::size_t reader) {
  const std::vector<std::size_t>& reads = std::get<Stage>(routine.operations[reader]).reads;
  std::set<std::size_t> read_elsewhere(routine.outputs.begin(), routine.outputs.end());
  for (std::size_t i = 0; i < routine.operations.size(); ++i) {
    if (i != reader)
      visit_columns(
          routine.operations[i], [&](std::size_t column) { read_elsewhere.insert(column); },
          [](std::size_t /*column*/) {});
  }
  std::set<std::size_t> unsupplied(reads.begin(), reads.end());
  std::set<std::size_t> suppliers;
  for (std::size_t i = 0; i < reader; ++i) {
    const auto* stage = std::get_if<Stage>(&routine.operations[i]);
    if (!stage || std::ranges::any_of(stage->writes,
                                      [&](std::size_t column) { return read_elsewhere.contains(column); }))
      continue;
    for (const std::size_t column : stage->writes) {
      if (unsupplied.erase(column) > 0) suppliers.insert(i);
    }
  }
  return unsupplied.empty() ? suppliers : std::set<std::size_t>();
}

// A longer list waits for memory and not for shuffles, and is blocked best where it does not permute.
bool is_short(const Routine& routine, std::size_t reader, const Target& target) {
  long bytes = 0;
  for (const std::size_t column : std::get<Stage>(routine.operations[reader]).reads)
    bytes += atom_bytes(routine.columns[column].atom) << routine.columns[column].level;
  return bytes <= target.second_cache_bytes / 4;
}

// The trade is its own inverse.
void add_trade(Plan& plan, std::size_t operation, End end, int lane_bits) {
  auto& stage = std::get<Stage>(plan.main.operations[operation]);
  Procedure procedure = plan.procedures[stage.procedure];
  PermuteStep trade{bits_in_order(procedure.level)};
  for (int bit = 0; bit < lane_bits; ++bit)
    std::swap(trade.source_bits[bit], trade.source_bits[lane_bits + bit]);
  procedure.steps.insert(end == End::First ? procedure.steps.begin() : procedure.steps.end(), trade);
  stage.procedure = place_in(plan.procedures, procedure);
}

}  // namespace

std::optional<Plan> with_parked_lanes(const Plan& plan, const Target& target) {
  const int lane_bits = lane_bits_of(plan.main, target);
  const Flattener flattener(plan);
  const auto crosses_at = [&](std::size_t operation, End end) {
    const auto* stage = std::get_if<Stage>(&plan.main.operations[operation]);
    return stage && crosses_lanes(flattener, *stage, end, lane_bits);
  };
  std::optional<Plan> parked;
  for (std::size_t reader = 0; reader < plan.main.operations.size(); ++reader) {
    if (!crosses_at(reader, End::First) || !is_short(plan.main, reader, target)) continue;
    const std::set<std::size_t> suppliers = suppliers_of(plan.main, reader);
    if (suppliers.empty() ||
        !std::ranges::all_of(suppliers, [&](std::size_t each) { return crosses_at(each, End::Last); }))
      continue;
    if (!parked) parked = plan;
    for (const std::size_t supplier : suppliers) add_trade(*parked, supplier, End::Last, lane_bits);
    add_trade(*parked, reader, End::First, lane_bits);
  }
  return parked;
}

}  // namespace tiezip::native
