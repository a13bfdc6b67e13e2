#pragma once

#include <memory_resource>
#include <vector>

#include "rewriter/terms/term.hpp"

namespace tiezip {

// The hash-consing table: one node for each distinct term.
class TermTable {
 public:
  TermTable();

  // The term with the kind, detail, index, type and payload of `head`, and these operands. It is no Join.
  Term intern(const TermNode& head, std::span<const Term> operands);
  // The Join of this level. Most terms are Joins, and their operands alone tell them apart.
  Term intern_join(Constructor constructor, Term left, Term right, Level level);
  std::size_t size() const { return size_; }

 private:
  void* allocate(std::size_t arity);
  Term add(TermNode& node, const TermNode** place);
  const TermNode** place_of_leaf(const TermNode& head);
  void grow();

  std::pmr::monotonic_buffer_resource arena_;
  std::vector<const TermNode*> slots_ = std::vector<const TermNode*>(256);  // of terms with no operands
  std::size_t size_ = 0;
};

}  // namespace tiezip
