#include "exec/native/uses.hpp"

#include <algorithm>

#include "exec/plan/editing.hpp"

namespace tiezip::native {

Uses::Uses(const Routine& routine, const Fusion& fusion)
    : routine_(routine), unroller_(fusion.unroller()), columns_(routine.columns.size()) {
  int barriers = 0;
  std::vector<int> written(columns_.size());
  std::vector<int> first_read(columns_.size());
  for (const Operation& operation : routine.operations) {
    const auto* join = std::get_if<Join>(&operation);
    const bool is_barrier = fusion.is_barrier(routine, operation);
    const auto read = [&](std::size_t column) {
      Use& use = columns_[column];
      if (use.readers.empty()) first_read[column] = barriers;
      use.readers.push_back(&operation);
      if (join && !use.join && join->low != join->high) {
        use.join = join;
        use.awaits_other_half = written[column] != barriers && join->bit == routine.columns[column].level;
      }
      use.is_read_again = use.is_read_again || first_read[column] != barriers;
      use.is_argument = use.is_argument || is_barrier;
    };
    visit_columns(operation, read, [&](std::size_t column) {
      columns_[column].is_returned = is_barrier;
      written[column] = barriers;
    });
    barriers += is_barrier ? 1 : 0;
  }
  for (const std::size_t column : routine.outputs) columns_[column].is_output = true;
  for (std::size_t number = routine.operations.size(); number-- > 0;) {
    const auto* view = std::get_if<View>(&routine.operations[number]);
    if (!view) continue;
    Use& use = columns_[view->read];
    const Use& part = columns_[view->write];
    use.is_viewed = true;
    // A barrier takes any view of what is stored, and a repeated atom would be worked out again and again.
    use.is_kept = use.is_kept || part.is_kept || part.is_argument || !is_linear({view->bits, view->origin}) ||
                  std::ranges::count(view->bits, View::kRepeat) > 0;
    use.is_read_again = use.is_read_again || part.is_read_again ||
                        (!part.readers.empty() && first_read[view->write] != first_read[view->read]);
  }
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
  // A reader might work it out again, from what has been written over.
  return columns_[part].readers.empty() ? std::optional(stage->writes[0]) : std::nullopt;
}

}  // namespace tiezip::native
