#pragma once

#include <string>
#include <vector>

namespace tiezip {

class Term;

// In bytes.
struct TextRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool contains(const TextRange& inner) const { return begin <= inner.begin && inner.end <= end; }
  friend bool operator==(const TextRange&, const TextRange&) = default;
};

// Where a subterm stands, with its parentheses.
struct PrintedPart {
  TextRange range;
  std::size_t parent = 0;
  std::size_t operand = 0;  // of the parent's term
};

// A term in source syntax. Its parts go by their index: the whole is 0, and each stands before those within
// it.
struct PrintedTerm {
  std::string text;
  std::vector<PrintedPart> parts;

  // The smallest part that holds the range.
  std::size_t part_around(const TextRange& range) const;
  // Each of these gives `part` itself if there is no such part.
  std::size_t first_within(std::size_t part) const;
  std::size_t next_to(std::size_t part, bool is_rightwards) const;

  // The index of an operand at each turn on the way down to it.
  std::vector<std::size_t> position_of(std::size_t part) const;
};

PrintedTerm printed(Term term);

}  // namespace tiezip
