#include "exec/cube/waves.hpp"

#include "exec/plan/editing.hpp"

namespace tiezip::cube {

std::vector<Wave> waves_of(const Routine& routine) {
  std::vector<std::size_t> depths(routine.columns.size());
  std::vector<Wave> waves;
  for (const Operation& operation : routine.operations) {
    const auto* group = std::get_if<CallGroup>(&operation);
    std::size_t depth = 0;
    visit_columns(
        operation, [&](std::size_t read) { depth = std::max(depth, depths[read]); },
        [&](std::size_t write) { depths[write] = depth + (group ? 1 : 0); });
    waves.resize(std::max(waves.size(), depth + 1));
    if (group) {
      waves[depth].groups.push_back(group);
    } else {
      waves[depth].local.push_back(&operation);
    }
  }
  return waves;
}

}  // namespace tiezip::cube
