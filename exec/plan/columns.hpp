#pragma once

#include "exec/data/column.hpp"
#include "exec/plan/plan.hpp"

namespace tiezip {

// Zeros, for those columns of the main routine.
inline std::vector<Column> columns_for(const Plan& plan, const std::vector<std::size_t>& which) {
  std::vector<Column> columns;
  columns.reserve(which.size());
  for (const std::size_t column : which)
    columns.emplace_back(plan.main.columns[column].atom, std::size_t{1} << plan.main.columns[column].level);
  return columns;
}

}  // namespace tiezip
