#include "rewriter/modules/advice.hpp"

#include <array>
#include <set>

#include <fmt/core.h>

#include "rewriter/base/files.hpp"
#include "rewriter/base/limits.hpp"
#include "rewriter/modules/spec.hpp"
#include "rewriter/syntax/nearest_name.hpp"

namespace tiezip {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kData = "name a .pwl file first; `tiezip run` takes data after --input";
constexpr auto kOtherFiles = std::to_array<std::pair<std::string_view, std::string_view>>({
    {".fp", "an FP program goes to `tiezip fp` or `tiezip derive`"},
    {".loop", "a loop nest goes to `tiezip depend`"},
    {".json", "a certificate goes to `tiezip check`, and a schedule to `tiezip run --schedule`"},
    {".npy", kData},
    {".csv", kData},
    {".tsv", kData},
    {".txt", kData},
});

std::set<fs::path> specs_in(const fs::path& folder) {
  std::set<fs::path> specs;
  std::error_code problem;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, problem), end; !problem && entry != end;
       entry.increment(problem)) {
    if (entry->path().extension() == ".pwl") specs.insert(folder / entry->path().filename());
  }
  return specs;
}

}  // namespace

fs::path nearest_spec(const fs::path& missing, const fs::path& library) {
  const std::string wanted = missing.stem().string();
  for (const fs::path& folder : {missing.parent_path(), library}) {
    NearestName search(wanted);
    for (const fs::path& spec : specs_in(folder)) search.consider(spec.stem().string());
    if (!search.nearest().empty()) return folder / (search.nearest() + ".pwl");
  }
  return {};
}

Error with_advice(const Error& error, const fs::path& spec, const fs::path& library) {
  if (std::error_code problem; !fs::exists(spec, problem)) {
    if (problem) return error;
    const fs::path meant = spec == "library" ? library : nearest_spec(spec, library);
    if (!meant.empty()) return Error(error.what(), fmt::format("did you mean {}?", meant.string()));
    return spec.has_extension() ? error
                                : Error(error.what(), "the spec comes first, and its name ends in .pwl");
  }
  for (const auto& [extension, remedy] : kOtherFiles) {
    if (spec.extension() != extension) continue;
    // A spec may have any name, so its fault is still shown.
    const std::string advice = fmt::format("{} was read as a spec: {}", spec.string(), remedy);
    return error.location() ? Error(*error.location(), error.what(), advice) : Error(error.what(), advice);
  }
  return error;
}

std::string shipped_spec_defining(std::string_view name, const fs::path& library) {
  for (const fs::path& path : specs_in(library)) {
    if (parse_spec(path.string(), read_file(path, limits::kSourceBytes))->scope.contains(name))
      return path.filename().string();
  }
  return "";
}

}  // namespace tiezip
