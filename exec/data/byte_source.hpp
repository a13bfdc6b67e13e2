#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>

namespace tiezip {

// A file or a pipe. Throws Error if it cannot be read.
class ByteSource {
 public:
  // "-" is standard input.
  explicit ByteSource(const std::string& path);

  const std::string& name() const { return name_; }
  // Fewer than `count` bytes only at the end.
  std::size_t read(void* bytes, std::size_t count);
  std::string read(std::size_t count);
  // Adds all that is left to `text`, if memory holds it.
  void read_rest(std::string& text);
  // Unknown for a pipe.
  std::optional<std::size_t> bytes_left() const;
  // Whether it is no pipe, and another process could open it too. Only then can it seek.
  bool is_named_file() const { return file_.get() != stdin && bytes_left(); }
  void seek_from_end(std::size_t bytes_left);

 private:
  struct Close {
    void operator()(std::FILE* file) const;
  };

  [[noreturn]] void fail() const;

  std::string name_;
  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace tiezip
