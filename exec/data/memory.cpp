#include "exec/data/memory.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>

#include <fmt/core.h>
#include <sys/resource.h>

#include "rewriter/base/error.hpp"

namespace tiezip {
namespace {

namespace fs = std::filesystem;

constexpr double kUnlimited = std::numeric_limits<double>::infinity();
constexpr double kKibibyte = 1024;

// The number after `key` at the start of a line.
std::optional<double> figure(const fs::path& file, std::string_view key = "") {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    double value = 0;
    if (line.starts_with(key) && std::istringstream(line.substr(key.size())) >> value) return value;
  }
  return std::nullopt;
}

struct GroupFiles {
  const char* controller;
  const char* root;
  const char* limit;
  const char* usage;
  const char* inactive_cache;
  const char* active_cache;
};

double left_by_groups(const GroupFiles& files) {
  double left = kUnlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string_view controller = files.controller;
    const std::size_t start = line.find(controller);
    if (start == std::string::npos) continue;
    for (fs::path group = line.substr(start + controller.size());; group = group.parent_path()) {
      const fs::path folder = files.root / group.relative_path();
      if (const auto limit = figure(folder / files.limit)) {
        const double cache = figure(folder / "memory.stat", files.inactive_cache).value_or(0) +
                             figure(folder / "memory.stat", files.active_cache).value_or(0);
        left = std::min(left, *limit - figure(folder / files.usage).value_or(0) + cache);
      }
      if (!group.has_relative_path()) break;
    }
  }
  return left;
}

double left_by_limit(decltype(RLIMIT_AS) resource, std::string_view usage) {
  rlimit limit{};
  if (::getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kUnlimited;
  return static_cast<double>(limit.rlim_cur) - kKibibyte * figure("/proc/self/status", usage).value_or(0);
}

std::string size_text(double bytes) {
  const double mebibytes = bytes / kKibibyte / kKibibyte;
  return mebibytes < kKibibyte ? fmt::format("{:.0f} MiB", mebibytes)
                               : fmt::format("{:.1f} GiB", mebibytes / kKibibyte);
}

}  // namespace

double available_memory() {
  const double left =
      std::min({kKibibyte * figure("/proc/meminfo", "MemAvailable:").value_or(kUnlimited),
                left_by_groups({"::", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file ",
                                "active_file "}),
                left_by_groups({":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                "memory.usage_in_bytes", "total_inactive_file ", "total_active_file "}),
                left_by_limit(RLIMIT_AS, "VmSize:"), left_by_limit(RLIMIT_DATA, "VmData:")});
  return std::max(left, 0.0);
}

void require_memory(double bytes, std::string_view purpose) {
  constexpr double kNegligible = 1 << 20;
  constexpr double kHeadroom = 1.05;
  if (bytes < kNegligible) return;
  const double available = available_memory();
  if (bytes * kHeadroom <= available) return;
  throw Error(fmt::format("{} needs about {} of memory, but only {} is available", purpose,
                          size_text(bytes * kHeadroom), size_text(available)),
              "use a shorter list or a narrower type");
}

}  // namespace tiezip
