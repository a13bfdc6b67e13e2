#pragma once

#include <memory_resource>
#include <vector>

#include "rewriter/terms/term.hpp"

namespace tiezip {

// The hash-consing table: one node for each distinct term.
class TermTable {
 public:
  // The term with the kind, detail, index, type and payload of `head`, and these operands.
  Term intern(TermNode head, std::span<const Term> operands);
  std::size_t size() const { return size_; }

 private:
  void grow();

  std::pmr::monotonic_buffer_resource arena_;
  std::vector<const TermNode*> slots_ = std::vector<const TermNode*>(256);
  std::size_t size_ = 0;
};

}  // namespace tiezip
