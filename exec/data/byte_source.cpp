#include "exec/data/byte_source.hpp"

#include <cerrno>
#include <system_error>

#include <fmt/core.h>
#include <sys/stat.h>

#include "exec/data/memory.hpp"
#include "rewriter/base/error.hpp"

namespace tiezip {

ByteSource::ByteSource(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rbe")) {
  if (!file_) fail();
}

void ByteSource::Close::operator()(std::FILE* file) const {
  if (file != stdin) std::fclose(file);
}

std::size_t ByteSource::read(void* bytes, std::size_t count) {
  const std::size_t got = std::fread(bytes, 1, count, file_.get());
  if (std::ferror(file_.get()) != 0) fail();
  return got;
}

std::string ByteSource::read(std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(read(bytes.data(), count));
  return bytes;
}

void ByteSource::read_rest(std::string& text) {
  constexpr std::size_t kLeastRead = 1 << 16;
  while (std::feof(file_.get()) == 0) {
    const std::size_t size = text.size();
    const std::size_t more = bytes_left().value_or(size) + kLeastRead;
    require_memory(static_cast<double>(size + more), "reading " + name_);
    text.resize(size + more);
    text.resize(size + read(text.data() + size, more));
  }
}

std::optional<std::size_t> ByteSource::bytes_left() const {
  struct stat status{};
  const long place = std::ftell(file_.get());
  if (::fstat(::fileno(file_.get()), &status) != 0 || !S_ISREG(status.st_mode) || place < 0 ||
      place > status.st_size)
    return std::nullopt;
  return status.st_size - place;
}

void ByteSource::seek_from_end(std::size_t bytes_left) {
  if (std::fseek(file_.get(), -static_cast<long>(bytes_left), SEEK_END) != 0) fail();
}

void ByteSource::fail() const {
  throw Error(fmt::format("cannot read {}: {}", name_, std::generic_category().message(errno)));
}

}  // namespace tiezip
