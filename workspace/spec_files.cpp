#include "workspace/spec_files.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "rewriter/base/error.hpp"

namespace tiezip {
namespace fs = std::filesystem;

std::vector<fs::path> spec_files_at(const fs::path& path) {
  std::error_code problem;
  if (!fs::is_directory(path, problem)) return {path};
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(path, problem), end; !problem && entry != end;
       entry.increment(problem)) {
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->path().extension() == ".pwl" && !entry->is_directory(ignored)) {
      files.push_back(entry->path());
    }
  }
  if (problem)
    throw Error(fmt::format("cannot read all of the folder {}: {}", path.string(), problem.message()));
  if (files.empty())
    throw Error(fmt::format("the folder {} has no .pwl file", path.string()),
                "name a spec, or a folder that holds some");
  std::ranges::sort(files);
  return files;
}

void require_no_source(std::string_view option, const fs::path& output, const fs::path& source) {
  const fs::path extension = output.extension();
  std::error_code absent;
  if (extension == ".pwl" || extension == ".fp" || extension == ".loop" ||
      (fs::is_regular_file(source, absent) && fs::equivalent(output, source, absent))) {
    throw Error(fmt::format("{} would write over a spec: {}", option, output.string()),
                fmt::format("{} takes the name of the file to write", option));
  }
}

}  // namespace tiezip
