#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tiezip {

// The bytes of a file. Throws Error if it cannot be read or is longer than `limit`.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

// A file that appears whole, at commit(), or not at all. A device or a pipe is written directly.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  // A path by which other processes can write to it before commit(). Empty for a device or a pipe.
  std::string share();
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path target_;  // path_ with links followed; empty when writing directly
  std::filesystem::path draft_;   // empty while the draft has no name
  int descriptor_ = -1;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

// The folder `name` of the user's cache, made if need be. Empty if there is none that only the user can
// write.
std::optional<std::filesystem::path> cache_folder(std::string_view name);

}  // namespace tiezip
