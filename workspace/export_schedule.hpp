#pragma once

#include <atomic>
#include <filesystem>

#include "rewriter/base/progress.hpp"
#include "rewriter/modules/spec.hpp"
#include "rewriter/values/type.hpp"

namespace tiezip {

enum class ScheduleFormat { Json, Cpp, Mpi, Goal, Svg, Perfetto };

inline constexpr int kMostExportedRanks = 256;

struct ScheduleExportRequest {
  std::string function;
  int level = 0;  // of the shortest list
  std::optional<Type> element;
  ScheduleFormat format = ScheduleFormat::Json;
  std::filesystem::path output;
  std::string name;         // for Cpp: what its functions start with; empty to make it from `function`
  int ranks = 8;            // for Mpi: the most that get work
  double tune_seconds = 0;  // for Cpp: to spend on timing candidates, on all of this machine's processors

  Progress progress = no_progress;
  const std::atomic<bool>* cancelled = nullptr;
};

struct ScheduleExport {
  std::filesystem::path header;  // for Cpp
  std::string name;              // likewise
};

// Where the Cpp format puts its header.
std::filesystem::path header_beside(std::filesystem::path output);

// Call it on a deep stack. Throws Error, ClaimFailed, or Stopped when cancelled, and then writes no file.
ScheduleExport export_schedule(const Spec& spec, const ScheduleExportRequest& request);

}  // namespace tiezip
