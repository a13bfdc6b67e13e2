#include "rewriter/base/files.hpp"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <random>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "rewriter/base/error.hpp"
#include "rewriter/base/state_folder.hpp"

namespace tiezip {
namespace fs = std::filesystem;
namespace {

Error system_error(std::string_view action, const fs::path& path) {
  return Error(
      fmt::format("cannot {} {}: {}", action, path.string(), std::generic_category().message(errno)));
}

fs::path draft_beside(const fs::path& target) {
  std::random_device random;
  return target.parent_path() / fmt::format(".tiezip-{:08x}{:08x}", random(), random());
}

fs::path environment_path(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

bool make_private_folder(const fs::path& folder) {
  ::mkdir(folder.c_str(), 0700);
  struct stat status{};
  return ::stat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == ::geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0 && ::access(folder.c_str(), W_OK) == 0;
}

// Ours within the XDG base folder that `variable` names.
std::optional<fs::path> user_folder(const char* variable, const char* default_in_home, fs::path chosen = {}) {
  if (chosen.empty()) {
    fs::path base = environment_path(variable);
    if (!base.is_absolute()) base = environment_path("HOME") / default_in_home;
    if (!base.is_absolute()) return std::nullopt;
    chosen = base / "tiezip";
  }
  std::error_code ignored;
  fs::create_directories(chosen.parent_path(), ignored);
  return make_private_folder(chosen) ? std::optional(chosen) : std::nullopt;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
  std::ifstream stream(path, std::ios::binary);
  std::string bytes;
  std::array<char, 65536> block;
  while (stream) {
    stream.read(block.data(), block.size());
    bytes.append(block.data(), stream.gcount());
    if (bytes.size() > limit) {
      throw Error(fmt::format("{} is larger than the limit of {} MiB", path.string(), limit >> 20));
    }
  }
  if (!stream.eof()) throw system_error("read", path);
  return bytes;
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  struct stat old{};
  const bool exists = ::stat(path_.c_str(), &old) == 0;
  // A stream that is open already may lead to a file, whose earlier content must stay.
  const bool is_open_stream =
      path_ == "/dev/stdout" || path_ == "/dev/stderr" || path_.parent_path() == "/dev/fd";
  if (exists && (is_open_stream || !S_ISREG(old.st_mode))) {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor_ < 0) fail();
    return;
  }
  if (exists && ::access(path_.c_str(), W_OK) != 0) fail();
  std::error_code problem;
  target_ = fs::weakly_canonical(fs::absolute(path_, problem), problem);
  // A draft with no name leaves nothing behind when the process is killed. Not every file system has them.
  descriptor_ = ::open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor_ < 0 && errno == EOPNOTSUPP) {
    draft_ = draft_beside(target_);
    descriptor_ = ::open(draft_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
  }
  if (descriptor_ < 0) fail();
  if (exists) ::fchmod(descriptor_, old.st_mode & 0777);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(written);
  }
}

std::string OutputFile::share() {
  if (draft_.empty() && !target_.empty()) {
    draft_ = draft_beside(target_);
    const std::string unnamed = fmt::format("/proc/self/fd/{}", descriptor_);
    if (::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail();
  }
  return draft_;
}

void OutputFile::commit() {
  if (share().empty()) return;
  if (::close(std::exchange(descriptor_, -1)) != 0 || ::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  draft_.clear();
}

void OutputFile::fail() const { throw system_error("write", path_); }

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

std::optional<fs::path> cache_folder(std::string_view name) {
  const auto root = user_folder("XDG_CACHE_HOME", ".cache", environment_path("TIEZIP_CACHE"));
  if (!root || !make_private_folder(*root / name)) return std::nullopt;
  return *root / name;
}

std::optional<fs::path> state_folder() { return user_folder("XDG_STATE_HOME", ".local/state"); }

}  // namespace tiezip
