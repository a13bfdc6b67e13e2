#include "exec/native/uses.hpp"

#include <algorithm>

#include "exec/plan/editing.hpp"

namespace tiezip::native {

Uses::Uses(const Routine& routine, const Unroller& unroller)
    : routine_(routine), unroller_(unroller), columns_(routine.columns.size()) {
  // Calls and sweeps end the loops before them.
  int barriers = 0;
  std::vector<int> first_read(columns_.size());
  for (const Operation& operation : routine.operations) {
    const auto* join = std::get_if<Join>(&operation);
    const auto* stage = std::get_if<Stage>(&operation);
    const auto read = [&](std::size_t column) {
      Use& use = columns_[column];
      if (use.readers.empty()) first_read[column] = barriers;
      use.readers.push_back(&operation);
      if (join && !use.join && join->low != join->high) use.join = join;
      use.is_kept = use.is_kept || first_read[column] != barriers || std::holds_alternative<View>(operation);
    };
    const bool is_barrier =
        std::holds_alternative<CallGroup>(operation) || (stage && !unroller.is_pointwise(stage->procedure));
    visit_columns(operation, read, [&](std::size_t column) { columns_[column].is_returned = is_barrier; });
    barriers += is_barrier ? 1 : 0;
  }
  for (const std::size_t column : routine.outputs)
    columns_[column].is_output = columns_[column].is_kept = true;
}

std::optional<std::size_t> Uses::successor(std::size_t column) const {
  const auto has_one_use = [&](std::size_t which) {
    return !columns_[which].is_output && columns_[which].readers.size() == 1;
  };
  const auto* stage = has_one_use(column) ? std::get_if<Stage>(columns_[column].readers[0]) : nullptr;
  if (!stage || !unroller_.is_pointwise(stage->procedure) || stage->writes.size() != 1) return std::nullopt;
  const auto overwritten = std::ranges::find_if(stage->reads, [&](std::size_t read) {
    return columns_[read].is_returned && has_one_use(read) &&
           routine_.columns[read] == routine_.columns[stage->writes[0]];
  });
  if (overwritten == stage->reads.end() || *overwritten != column) return std::nullopt;
  // A part of a join is written when the whole is, and is not then known to be in memory.
  std::size_t part = stage->writes[0];
  for (; !columns_[part].is_output; part = join_of(part)->write) {
    if (!has_one_use(part) || !join_of(part)) return std::nullopt;
  }
  return stage->writes[0];
}

}  // namespace tiezip::native
