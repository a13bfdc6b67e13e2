#include "workspace/editing/import_stamps.hpp"

#include <algorithm>
#include <set>

#include <sys/stat.h>

#include "rewriter/base/error.hpp"
#include "rewriter/modules/import_paths.hpp"
#include "workspace/editing/stored_text.hpp"
#include "workspace/specs.hpp"

namespace tiezip {
namespace fs = std::filesystem;

void ImportStamps::add(const fs::path& path, const std::string& text) {
  const fs::path library = library_folder();
  std::vector<fs::path> unread{path};
  // A link to a folder can give one file ever longer names.
  std::set<Stamp> seen{Stamp()};
  for (std::size_t next = 0; next < unread.size(); ++next) {
    const fs::path importer = unread[next];
    try {
      const auto spec = parse_spec(importer.string(), next == 0 ? text : read_text_file(importer));
      for (const ast::Import& import : spec->file.imports) {
        for (const fs::path& place : paths_of(import, importer, library)) {
          if (seen.insert(stamps_.emplace(place, stamp_of(place)).first->second).second)
            unread.push_back(place);
        }
      }
    } catch (const Error&) {
      // Loading says what is wrong, and nothing that this file imports matters until it changes.
      continue;
    }
  }
}

bool ImportStamps::is_outdated() const {
  return std::ranges::any_of(stamps_,
                             [](const auto& known) { return stamp_of(known.first) != known.second; });
}

ImportStamps::Stamp ImportStamps::stamp_of(const fs::path& path) {
  struct stat file{};
  if (::stat(path.c_str(), &file) != 0) return {};
  return {static_cast<std::int64_t>(file.st_dev), static_cast<std::int64_t>(file.st_ino), file.st_size,
          file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
}

}  // namespace tiezip
