#include "rewriter/base/source.hpp"

#include <algorithm>

#include "rewriter/base/encoding.hpp"

namespace tiezip {
namespace {

std::size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

Source::Source(std::string name, std::string text)
    : name_(std::move(name)), text_(decoded(std::move(text), name_)) {
  line_starts_.push_back(0);
  for (std::size_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) line_starts_.push_back(i + 1);
  }
}

std::size_t Source::line_of(std::size_t offset) const {
  return std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
}

Location Source::locate(std::size_t begin, std::size_t end) const {
  const std::size_t line = line_of(begin);
  const std::size_t start = line_starts_[line - 1];
  std::string_view shown = std::string_view(text_).substr(start);
  shown = shown.substr(0, shown.find_first_of("\r\n"));
  const std::size_t before = std::min(begin - start, shown.size());
  return {name_, line, count_characters(shown.substr(0, before)) + 1,
          std::max<std::size_t>(1, count_characters(shown.substr(before, end - begin))), std::string(shown)};
}

}  // namespace tiezip
