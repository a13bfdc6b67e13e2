#pragma once

#include "rewriter/base/error.hpp"
#include "workspace/repl/typed_line.hpp"

// From lines to entries: an expression, a command, or some declarations.
namespace tiezip::repl {

class LineSource {
 public:
  virtual ~LineSource() = default;
  // With no line ending; nothing at the end. Throws Stopped if the user gives up the entry.
  virtual std::optional<std::string> read(bool continues_entry) = 0;
  // Whether the next line needs no waiting for a person, as in a pipe or a paste.
  virtual bool has_more() = 0;
};

struct Entry {
  std::size_t number = 0;        // of the first line
  std::vector<TypedLine> lines;  // the first is not blank

  // One line, indented as far as it passes the first.
  std::string line_text(std::size_t index) const;
  std::string text() const;
  // The error at its place in this entry, if it lies in a piece that was read on its own or has no place.
  Error placed(const Error& error) const;
};

class EntryReader {
 public:
  explicit EntryReader(LineSource& source) : source_(source) {}

  // Nothing at the end. Throws Error if that comes between `:{` and `:}`.
  std::optional<Entry> next();

 private:
  std::optional<TypedLine> take(bool continues_entry);
  void continue_entry(Entry& entry);
  Entry read_block();

  LineSource& source_;
  std::size_t count_ = 0;
  std::optional<TypedLine> ahead_;  // the last line that was read, if it is of the next entry
};

}  // namespace tiezip::repl
