#pragma once

#include "exec/export/schedule.hpp"

namespace tiezip {

inline constexpr std::size_t kMostScheduleBytes = std::size_t{1} << 30;

// Throws Error for a schedule that could not be read again.
std::string schedule_to_json(Schedule schedule);

// The schedule is valid, and as it was written but for its layout. Throws Error otherwise.
Schedule schedule_from_json(std::string_view text);

}  // namespace tiezip
