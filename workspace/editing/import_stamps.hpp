#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>

namespace tiezip {

// The state of each path at which a text's imports, or theirs, are looked for, with a file there or not. Take
// it before loading the text: if it is not outdated later, neither is what was loaded.
class ImportStamps {
 public:
  // Needs a deep stack.
  void add(const std::filesystem::path& path, const std::string& text);
  // Reads no file, so it can be asked often.
  bool is_outdated() const;

 private:
  using Stamp = std::array<std::int64_t, 5>;  // zeros for no file
  static Stamp stamp_of(const std::filesystem::path& path);

  std::map<std::filesystem::path, Stamp> stamps_;
};

}  // namespace tiezip
