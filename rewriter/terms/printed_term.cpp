#include "rewriter/terms/printed_term.hpp"

#include <algorithm>

namespace tiezip {

std::size_t PrintedTerm::part_around(const TextRange& range) const {
  for (std::size_t part = parts.size(); part-- > 1;) {
    if (parts[part].range.contains(range)) return part;
  }
  return 0;
}

std::size_t PrintedTerm::first_within(std::size_t part) const {
  return part + 1 < parts.size() && parts[part + 1].parent == part ? part + 1 : part;
}

// The operand beside it, or else the one beside the nearest part around it that has one.
std::size_t PrintedTerm::next_to(std::size_t part, bool is_rightwards) const {
  for (std::size_t from = part; from > 0; from = parts[from].parent) {
    for (std::size_t other = from; is_rightwards ? ++other < parts.size() : --other > 0;) {
      if (parts[other].parent == parts[from].parent) return other;
    }
  }
  return part;
}

std::vector<std::size_t> PrintedTerm::position_of(std::size_t part) const {
  std::vector<std::size_t> position;
  for (; part > 0; part = parts[part].parent) position.push_back(parts[part].operand);
  std::ranges::reverse(position);
  return position;
}

}  // namespace tiezip
