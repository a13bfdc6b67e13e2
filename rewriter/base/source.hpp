#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tiezip {

// A place in a text, complete enough to be shown after the text is gone.
struct Location {
  std::string file;
  std::size_t line = 0;    // from 1
  std::size_t column = 0;  // from 1, in characters
  std::size_t width = 1;   // in characters
  std::string line_text;
};

// A named UTF-8 text.
class Source {
 public:
  Source(std::string name, std::string text);

  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  std::size_t line_of(std::size_t offset) const;
  Location locate(std::size_t begin, std::size_t end) const;

 private:
  std::string name_;
  std::string text_;
  std::vector<std::uint32_t> line_starts_;
};

// A range of bytes in a Source, which must outlive it.
struct Span {
  const Source* source = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::string_view text() const { return std::string_view(source->text()).substr(begin, end - begin); }
  std::size_t line() const { return source->line_of(begin); }
  Span to(const Span& last) const { return {source, begin, last.end}; }
};

}  // namespace tiezip
