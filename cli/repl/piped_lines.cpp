#include "cli/repl/piped_lines.hpp"

#include <cstdio>

#include <fmt/core.h>

#include "rewriter/base/encoding.hpp"
#include "rewriter/base/limits.hpp"

namespace tiezip::cli {

// One line and no more, since its writer may wait for the answer. UTF-16 is taken whole.
void PipedLines::fill() {
  std::string bytes;
  while (!has_ended_ && (!bytes.ends_with('\n') || is_utf16(bytes))) {
    const int byte = std::getchar();
    has_ended_ = byte == EOF || bytes.size() == limits::kSourceBytes;
    if (byte == EOF) break;
    if (has_ended_)
      throw Error(
          fmt::format("a line of the input is longer than the limit of {} MiB", limits::kSourceBytes >> 20));
    bytes += static_cast<char>(byte);
  }
  text_ = decoded(std::move(bytes), "the input");
  start_ = 0;
}

std::optional<std::string> PipedLines::read(bool /*continues_entry*/) {
  if (start_ >= text_.size()) fill();
  if (text_.empty()) return std::nullopt;
  const std::size_t end = std::min(text_.find_first_of("\r\n", start_), text_.size());
  std::string line = text_.substr(start_, end - start_);
  start_ = end + (text_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  return line;
}

}  // namespace tiezip::cli
