#pragma once

#include <functional>
#include <span>

#include "exec/passes/laws/law.hpp"

namespace tiezip {

// On a shorter list, less work saves no time.
inline constexpr int kLeastLawLevel = 5;

// Appends operations to a routine. Each function gives the columns that it wrote.
class RoutineBuilder {
 public:
  using Columns = std::vector<std::size_t>;

  RoutineBuilder(Plan& plan, Routine& routine) : plan_(plan), routine_(routine) {}

  std::vector<Slot> slots(const Columns& columns) const { return items_at(routine_.columns, columns); }
  Columns fresh(const std::vector<Slot>& slots);

  Columns run(const Procedure& procedure, const Columns& reads);
  // An output that is an input stays the same column.
  Columns map(const Formula& formula, int level, const Columns& reads);
  Columns view(const Columns& reads, const View& pattern);
  // One call for each of `arguments`, with the results of all in a row.
  Columns call(std::size_t routine, const std::vector<Columns>& arguments);

 private:
  Plan& plan_;
  Routine& routine_;
};

// May put something else in place of some neighbouring steps, on those columns.
using StepReplacer = std::function<std::optional<RoutineBuilder::Columns>(
    RoutineBuilder& builder, const Procedure& steps, const RoutineBuilder::Columns& reads)>;

// Offers runs of each stage's steps to `replace`, the longest first, and cuts the stage round those that it
// takes.
void cut_stages(Plan& plan, const StepReplacer& replace);

}  // namespace tiezip
