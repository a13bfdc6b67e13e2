#include "workspace/editing/stored_text.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include <utf8proc.h>

#include "rewriter/base/encoding.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/files.hpp"
#include "rewriter/base/limits.hpp"

namespace tiezip {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct StoredLine {
  std::string_view body;
  std::string_view ending;  // empty for the last line alone
};

std::vector<StoredLine> lines_of(std::string_view text) {
  std::vector<StoredLine> lines;
  for (std::size_t end = 0; (end = text.find_first_of("\r\n")) != std::string_view::npos;) {
    lines.push_back({text.substr(0, end), text.substr(end, text.substr(end).starts_with("\r\n") ? 2 : 1)});
    text.remove_prefix(end + lines.back().ending.size());
  }
  lines.push_back({text, {}});
  return lines;
}

std::string_view mark_of(std::string_view stored) {
  return stored.starts_with(kByteOrderMark) ? kByteOrderMark : "";
}

std::string shown(std::string_view body) {
  std::string text;
  while (!body.empty()) {
    std::int32_t code = 0;
    const auto length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(body.data()), std::ssize(body), &code);
    const std::size_t taken = length > 0 ? length : 1;
    const bool is_break = code == 0x2028 || code == 0x2029 || code == 0xFDD0 || code == 0xFDD1;
    text += length < 0 || is_break ? "\uFFFD" : body.substr(0, taken);
    body.remove_prefix(taken);
  }
  return text;
}

std::string_view usual_ending(const std::vector<StoredLine>& lines) {
  constexpr std::array<std::string_view, 3> kEndings{"\n", "\r\n", "\r"};
  return *std::ranges::max_element(kEndings, {}, [&](std::string_view each) {
    return std::ranges::count(lines, each, &StoredLine::ending);
  });
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored))
    throw Error(path.string() + " is not a regular file");
  std::string bytes = read_file(path, limits::kSourceBytes);
  if (decoded(bytes, path.string()).find('\0') != std::string::npos)
    throw Error(path.string() + " is not UTF-8 text", "save it as UTF-8");
  return bytes;
}

std::string editable_text(std::string_view stored) {
  const std::string whole = decoded(std::string(stored), "the file");
  std::string text;
  for (const StoredLine& line : lines_of(whole)) text += shown(line.body) + (line.ending.empty() ? "" : "\n");
  return text;
}

std::string stored_text(std::string_view text, std::string_view stored) {
  if (is_utf16(stored))
    return utf16_like(stored, stored_text(text, decoded(std::string(stored), "the file")));
  const std::vector<StoredLine> old = lines_of(stored.substr(mark_of(stored).size()));
  std::vector<StoredLine> lines = lines_of(text);
  const std::string_view usual = usual_ending(old);

  // The lines that both start and end with pair up by place, and those between by their text, in order.
  const auto is_same = [](const StoredLine& a, const StoredLine& b) { return a.body == shown(b.body); };
  const auto [first, old_first] = std::ranges::mismatch(lines, old, is_same);
  const auto [last, old_last] = std::mismatch(lines.rbegin(), std::reverse_iterator(first), old.rbegin(),
                                              std::reverse_iterator(old_first), is_same);
  std::multimap<std::string, StoredLine> between;
  for (auto each = old_first; each != old_last.base(); ++each) between.emplace(shown(each->body), *each);
  std::copy(old.begin(), old_first, lines.begin());
  std::copy(old.rbegin(), old_last, lines.rbegin());
  for (auto each = first; each != last.base(); ++each) {
    const auto match = between.lower_bound(std::string(each->body));
    const bool is_kept = match != between.end() && match->first == each->body;
    *each = is_kept ? between.extract(match).mapped() : StoredLine{each->body, usual};
  }

  std::string bytes(mark_of(stored));
  for (const StoredLine& line : lines) {
    bytes += line.body;
    if (&line == &lines.back()) break;
    const std::string_view ending = line.ending.empty() ? usual : line.ending;
    // After a lone \r, an empty line's \n would join it to make one ending.
    bytes += ending == "\n" && bytes.ends_with('\r') ? "\r\n" : ending;
  }
  return bytes;
}

}  // namespace tiezip
