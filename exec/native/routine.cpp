#include "exec/native/routine.hpp"

#include <bit>

#include "exec/native/routine_writer.hpp"

namespace tiezip::native {
namespace {

constexpr std::size_t kMostLayouts = 6;
// Calls in sequence become scalar code, which has no shuffles, and gains more from each call that it saves.
constexpr double kScalarAllowance = 3;

}  // namespace

Body Routines::write_main() {
  const Batch rows{.high = program_.target().row_bits};
  const Routine main = fusion(rows).prepared(plan_.main);
  sweeps_maps_ = std::ranges::all_of(main.operations, [&](const Operation& operation) {
    const auto* stage = std::get_if<Stage>(&operation);
    return stage && !fusion(rows).law_of({false, stage->procedure}, main, stage->reads);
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
  const Routine code = is_small ? unroller_.without_calls(written) : fusion(batch).prepared(written);
  Writer writer(*this, routine, code, batch, columns);
  return bodies[layout] = is_small ? writer.write_unrolled() : writer.write();
}

bool Routines::is_crowded(std::size_t routine, Batch batch) {
  return bodies_[{routine, batch}].size() >= kMostLayouts;
}

}  // namespace tiezip::native
